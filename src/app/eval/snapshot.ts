import { nulSeparated, type Git } from '../../adapters/git/git-cli.ts';
import { sum } from '../../basics/lists.ts';
import type { CaseFile } from '../../evaluation/case.ts';
import type { FileChange } from '../../ports/file-change.ts';
import type { History } from '../../ports/repository.ts';

/** Half of what a case file may hold, which leaves room for the change and for YAML's indentation. */
const WHOLE_TREE_BYTES = 2 * 1024 * 1024;
const GUIDANCE = /(^|\/)(AGENTS|CLAUDE|CONTRIBUTING|README)\.md$/i;

export interface Snapshot extends Pick<CaseFile, 'base' | 'change' | 'executable'> {
  /** Binary files, links and submodules, and in a large repository what is far from the change. */
  leftOut: string[];
  isCut: boolean;
}

interface Entry {
  mode: string;
  bytes: number;
  path: string;
}

/** The text files of a commit, as a base without the ticket's changes and those changes on top. */
export async function snapshotOf(
  git: Git,
  history: Pick<History, 'read'>,
  { commit, changes }: { commit: string; changes: FileChange[] },
): Promise<Snapshot> {
  const entries = nulSeparated((await git(['ls-tree', '-r', '-l', '-z', commit])).text).map(entryIn);
  const files = entries.filter(({ mode }) => mode.startsWith('100'));
  const isCut = sum(files.map(({ bytes }) => bytes)) > WHOLE_TREE_BYTES;
  const wanted = files.map(({ path }) => path).filter((path) => !isCut || GUIDANCE.test(path));
  const documents = (await history.read(commit, wanted)).filter(({ text }) => !text.includes('\0'));

  const base = new Map(documents.map(({ name, text }) => [name, text]));
  const change = new Map<string, string | null>();
  const edits = changes.filter(({ kind }) => kind === 'text');
  for (const { path, oldPath, before } of edits.toReversed()) {
    base.delete(path);
    if (before !== null) base.set(oldPath, before);
  }
  for (const { path, oldPath, after } of edits) change.set(oldPath, null).set(path, after);

  const isKept = ({ path }: Entry): boolean => base.has(path) || change.has(path);
  return {
    base: Object.fromEntries(base),
    change: Object.fromEntries(change),
    executable: files.filter((file) => file.mode === '100755' && isKept(file)).map(({ path }) => path),
    leftOut: entries.filter((entry) => !isKept(entry)).map(({ path }) => path),
    isCut,
  };
}

function entryIn(line: string): Entry {
  const [mode = '', , , bytes] = line.split(/\s+/, 4);
  return { mode, bytes: Number(bytes), path: line.slice(line.indexOf('\t') + 1) };
}
