import { isDocumentation, isManifest } from '../basics/file-kinds.ts';
import type { Run } from '../run/run.ts';
import { isSameNode } from './facts.ts';
import { isKnowledge, type Edits, type Files } from './files.ts';
import { readPage, writePage } from './front-matter.ts';
import { idFor, Node, pathFor } from './node.ts';

const MOST_ANCHORS = 20;

export function retrospectiveId({ key, keys }: Pick<Run, 'key' | 'keys'>): string {
  return idFor('retrospective', keys[0] ?? key);
}

/**
 * Makes the ticket's retrospective say `text`, anchored on the files of the fix so that it reaches whoever works on
 * them next. With no text it takes away any that is not merged, which is out of date or was forged by the writer.
 */
export async function retrospectiveEdits(
  base: Files,
  head: Files,
  { run, changed, text }: { run: Pick<Run, 'key' | 'keys'>; changed: string[]; text: string | null },
): Promise<Edits> {
  const id = retrospectiveId(run);
  const path = pathFor(id);
  if (!text) return new Map(head.paths.includes(path) && !base.paths.includes(path) ? [[path, null]] : []);

  const files = [...new Set(changed)].filter((file) => !isKnowledge(file));
  // Every ticket edits the changelog, and few have to know of this incident.
  const code = files.filter((file) => !isDocumentation(file) && !isManifest(file));
  const anchors = (code.length > 0 ? code : files).slice(0, MOST_ANCHORS).map((file) => ({ path: file }));
  const node: Node = { format: 1, id, type: 'retrospective', applies: [], anchors, text: text.trim() };
  const written = readPage((await head.read([path]))[0]?.text ?? '', Node);
  const isWritten = written.kind === 'ok' && isSameNode(written.answer, node);
  return new Map(isWritten || anchors.length === 0 ? [] : [[path, writePage(node)]]);
}
