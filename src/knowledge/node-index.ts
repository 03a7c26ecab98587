import type { Objection } from '../run/finding.ts';
import { markdownIn, NODES, type Files } from './files.ts';
import { readPage } from './front-matter.ts';
import { Node } from './node.ts';

export interface Entry {
  path: string;
  node: Node;
}

/** Computed from the files and never stored, so that it is never out of date and never conflicts. */
export interface Index {
  /** Every node, retracted ones too. */
  entries: Map<string, Entry>;
  /** What is true today. */
  current: Entry[];
  /** Files that could not be indexed. */
  faults: Objection[];
}

export async function indexOf(files: Files): Promise<Index> {
  const entries = new Map<string, Entry>();
  const faults: Objection[] = [];
  for (const { name: path, text } of await markdownIn(files, NODES)) {
    const reading = readPage(text, Node);
    if (reading.kind === 'broken') {
      faults.push({ file: path, text: `This is not a node: ${reading.problem}.`, remedy: 'Fix the file.' });
      continue;
    }
    const { id } = reading.answer;
    const first = entries.get(id);
    if (first) faults.push({ file: path, text: `${first.path} is ${id} too.`, remedy: 'Give one a new id.' });
    else entries.set(id, { path, node: reading.answer });
  }
  const retracted = new Set([...entries.values()].map(({ node }) => node.retracts));
  const current = [...entries.values()].filter(
    ({ node }) => node.type !== 'retraction' && !retracted.has(node.id),
  );
  return { entries, current, faults };
}

/** Follows retractions to the last word on an id: a current node or a retraction. Null for an unknown id or a circle. */
export function lastWordOn({ entries }: Index, id: string): Node | null {
  const nodes = [...entries.values()].map(({ node }) => node);
  const seen = new Set<string>();
  let node = entries.get(id)?.node;
  while (node && !seen.has(node.id)) {
    const { id: latest } = node;
    seen.add(latest);
    const next = nodes.find(({ retracts }) => retracts === latest);
    if (!next) return node;
    node = next;
  }
  return null;
}
