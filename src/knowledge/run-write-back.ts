import { countOf, paragraphs } from '../basics/markdown.ts';
import type { FileChange } from '../ports/file-change.ts';
import type { History } from '../ports/repository.ts';
import type { Run } from '../run/run.ts';
import { anchorFrom, pinned } from './anchors.ts';
import { factEdits, isSameNode } from './facts.ts';
import { filesAt, hasKnowledge, NODES, type Edits, type Files } from './files.ts';
import { readPage, writePage } from './front-matter.ts';
import { citationsIn, Node, pathFor } from './node.ts';
import { indexOf } from './node-index.ts';
import { retrospectiveEdits, retrospectiveId } from './retrospective.ts';
import {
  EXAMPLES_A_TICKET,
  patternIdOf,
  promotions,
  writeBackAt,
  writeBackPath,
  writeBacksIn,
  type PatternExample,
  type WriteBack,
} from './write-backs.ts';
import { Learned } from './writers-lessons.ts';

type Keyed = Pick<Run, 'key' | 'keys'>;

const NOTHING = 'There was nothing to keep: the writer named no pattern, and confirmed no node.';

export interface Lessons {
  run: Keyed & Pick<Run, 'summary'>;
  /** The writer's final JSON. */
  answer: unknown;
  /** The paths that the ticket has changed. */
  changed: string[];
  retrospective?: string | null;
}

/** What to commit on `head`. It is empty once that is done, and it keeps what earlier attempts wrote back. */
export async function writeBackEdits(base: Files, head: Files, lessons: Lessons): Promise<Edits> {
  const { run, answer, changed, retrospective = null } = lessons;
  const { holds, patterns } = Learned.parse(answer);
  const path = writeBackPath(run);
  const earlier = await writeBackAt(head, path);
  const index = await indexOf(head);
  const edits = await factEdits(head, index);

  const held: string[] = [];
  for (const { path: file, node } of index.current) {
    if (node.type === 'fact' || ![...holds, ...(earlier?.holds ?? [])].includes(node.id)) continue;
    const anchors = await pinned(head, node.anchors);
    if (!anchors || !anchors.some((anchor) => changed.includes(anchor.path))) continue;
    held.push(node.id);
    if (!isSameNode(node, { ...node, anchors })) edits.set(file, writePage({ ...node, anchors }));
  }

  const sightings = new Map<string, PatternExample>();
  for (const example of [...(earlier?.sightings ?? []), ...patterns]) {
    const isSound =
      citationsIn(example.text).length === 0 && (await pinned(head, [anchorFrom(example.anchor)]));
    if (isSound && sightings.size < EXAMPLES_A_TICKET) sightings.set(patternIdOf(example), example);
  }

  for (const [file, text] of await retrospectiveEdits(base, head, { run, changed, text: retrospective }))
    edits.set(file, text);

  const own: WriteBack = {
    format: 1,
    ticket: run.keys[0] ?? run.key,
    holds: held,
    sightings: [...sightings.values()],
    ...(retrospective && { retrospective: retrospectiveId(run) }),
    text: earlier?.text ?? run.summary,
  };
  if (!earlier || writePage(earlier) !== writePage(own)) {
    const text = paragraphs(own.text.replace(NOTHING, '').trim(), keptIn(own).length === 0 && NOTHING);
    edits.set(path, writePage({ ...own, text }));
  }
  for (const pattern of await promotions(head, await writeBacksIn(base), own))
    if (!index.entries.has(pattern.id)) edits.set(pathFor(pattern.id), writePage(pattern));
  return edits;
}

function keptIn({ holds, sightings, retrospective }: WriteBack): string[] {
  return [
    retrospective && `the retrospective, as ${retrospective}`,
    sightings.length > 0 && `${countOf(sightings.length, 'example')} of a pattern`,
    holds.length > 0 &&
      `the writer's word that ${holds.join(', ')} still ${holds.length === 1 ? 'holds' : 'hold'}`,
  ].filter((kept) => typeof kept === 'string');
}

/** What the run's write-back in those files keeps, as a sentence. Null when there is none. */
export async function describeWriteBack(run: Keyed, files: Files): Promise<string | null> {
  const own = await writeBackAt(files, writeBackPath(run));
  if (!own) return null;
  return keptIn(own).length === 0 ? NOTHING : `Written back: ${keptIn(own).join('; ')}.`;
}

/**
 * The paths that the scope guard admits without a plan naming them. It goes by what a change is and not by who
 * made it, so a writer that edits these files itself gets no further than its answer would have taken it.
 */
export async function writtenBack(
  run: Keyed,
  { repository, base, head }: { repository: History; base: string; head: string },
  changes: FileChange[],
): Promise<string[]> {
  const [before, after] = [await filesAt(repository, base), await filesAt(repository, head)];
  const own = hasKnowledge(before) ? await writeBackAt(after, writeBackPath(run)) : null;
  if (!own) return [];
  const patterns = await promotions(after, await writeBacksIn(before), own);

  const isOurs = (change: FileChange): boolean => {
    if (change.kind !== 'text') return false;
    if (change.path === writeBackPath(run)) return change.oldPath === change.path;
    if (![change.path, change.oldPath].every((path) => path.startsWith(`${NODES}/`))) return false;
    const [old, node] = [change.before, change.after].map(unpinnedNode);
    // The knowledge gate holds facts against the code.
    if ((change.before === null || old?.type === 'fact') && (change.after === null || node?.type === 'fact'))
      return true;
    if (!node) return false;
    if (change.path === pathFor(retrospectiveId(run)))
      return node.type === 'retrospective' && node.id === own.retrospective;
    if (change.before === null) return patterns.some((pattern) => isSameNode(unpinned(pattern), node));
    return old !== undefined && own.holds.includes(node.id) && isSameNode(old, node);
  };
  const strays = new Set(changes.filter((change) => !isOurs(change)).map(({ path }) => path));
  return changes.filter(({ path }) => !strays.has(path)).flatMap(({ path, oldPath }) => [path, oldPath]);
}

function unpinnedNode(text: string | null): Node | undefined {
  const reading = readPage(text ?? '', Node);
  return reading.kind === 'ok' ? unpinned(reading.answer) : undefined;
}

function unpinned(node: Node): Node {
  return { ...node, anchors: node.anchors.map(({ digest: _digest, ...anchor }) => anchor) };
}

/** For the finish check: why that commit lacks the run's write-back, or null when it has it or needs none. */
export async function missingWriteBack(
  run: Keyed,
  { repository, base, head }: { repository: History; base: string; head: string },
): Promise<string | null> {
  if (!hasKnowledge(await filesAt(repository, base))) return null;
  const path = writeBackPath(run);
  if (await writeBackAt(await filesAt(repository, head), path)) return null;
  return `The repository has a knowledge base, but the work holds no write-back in ${path}.`;
}
