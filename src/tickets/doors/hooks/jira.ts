import { requireHubSignature, type Delivery, type Meaning } from './hook.ts';

/** The body is never read: polling stays the truth, so a replay or a retry costs one poll. */
export function readJira(delivery: Delivery, { secret }: { secret: string }): Meaning {
  requireHubSignature(delivery, 'X-Hub-Signature', secret);
  return { kind: 'look' };
}
