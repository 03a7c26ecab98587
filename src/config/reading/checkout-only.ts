import { isMap, type Document } from 'yaml';
import { literal } from '../literal.ts';

/** Lets a team's own config serve a review in CI, where the daemon's credentials and paths are not set. */
export function narrowToCheckout(document: Document, checkout: string): void {
  if (!isMap(document.contents)) return;
  for (const key of ['tracker', 'forge', 'mail', 'notices', 'http', 'stateDir', 'store'])
    document.delete(key);
  const lanes = document.get('lanes');
  for (const { value: lane } of isMap(lanes) ? lanes.items : []) {
    if (isMap(lane)) lane.set('repo', document.createNode(literal(checkout)));
  }
}
