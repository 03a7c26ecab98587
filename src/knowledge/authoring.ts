import * as z from 'zod';
import { UsageError } from '../basics/errors.ts';
import { anchorFrom, nameOf, pinned } from './anchors.ts';
import type { Files } from './files.ts';
import { problemsIn } from './front-matter.ts';
import { AUTHORED, citationsIn, idFor, Node, type Anchor } from './node.ts';
import { indexOf, lastWordOn, type Entry, type Index } from './node-index.ts';

/** A node as a person gives it on the command line. */
export interface Draft {
  type: string;
  text: string;
  anchor: string[];
  applies?: string[];
  rationale?: string;
  enforcedBy?: string;
  replaces?: string;
}

export async function authored(files: Files, draft: Draft): Promise<Node> {
  const { text, applies, rationale, enforcedBy, replaces } = draft;
  const type = z.enum(AUTHORED).safeParse(draft.type.toLowerCase()).data;
  if (type === undefined) {
    throw new UsageError(
      `The type must be one of ${AUTHORED.join(', ')}. Patterns come from tickets' sightings, and facts from "lanekeeper kb facts".`,
    );
  }
  const index = await indexOf(files);
  const dangling = citationsIn(text).find(
    ({ id }) => (lastWordOn(index, id)?.type ?? 'retraction') === 'retraction',
  );
  if (dangling) throw new UsageError(`The text cites ${dangling.id}, which is not a current node.`);

  const retracts = replaces === undefined ? undefined : currentEntry(index, replaces).node.id;
  const twin = index.current.find(({ node }) => node.type === type && node.text === text.trim());
  if (twin && twin.node.id !== retracts) throw new UsageError(`${twin.node.id} says this already.`);

  const anchors = await anchorsFor(files, draft.anchor.map(anchorFrom));
  // The same words may come back after a retraction, and the old id must go on meaning the old node.
  const id = idFor(type, [text, [...index.entries.keys()]]);
  return valid({ format: 1, id, type, retracts, rationale, enforcedBy, applies, anchors, text });
}

export function retraction(index: Index, id: string, reason: string): Node {
  const retracts = currentEntry(index, id).node.id;
  return valid({ format: 1, id: idFor('retraction', retracts), type: 'retraction', retracts, text: reason });
}

/** A node that a person may retract or confirm. */
export function currentEntry(index: Index, typed: string): Entry {
  const id = typed.replace(/^kb:/, '');
  const entry = index.current.find(({ node }) => node.id === id);
  if (!entry) throw new UsageError(`${id} is not a current node. "lanekeeper kb list" shows those that are.`);
  if (entry.node.type === 'fact')
    throw new UsageError(`${id} is a fact, and follows the code. Run "lanekeeper kb facts".`);
  return entry;
}

export async function anchorsFor(files: Files, anchors: Anchor[]): Promise<Anchor[]> {
  const found = await pinned(files, anchors);
  if (found) return found;
  throw new UsageError(
    `Not all of this is in the repository: ${anchors.map(nameOf).join(', ')}. Give --anchor a file's path from the top of the checkout, and after any # a name that the file holds.`,
  );
}

function valid(fields: z.input<typeof Node>): Node {
  const parsed = Node.safeParse(fields);
  if (parsed.success) return parsed.data;
  throw new UsageError(
    `That is not a valid node: ${problemsIn(parsed.error)}. Add --help to see the options.`,
  );
}
