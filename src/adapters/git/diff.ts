import { Blocked } from '../../basics/errors.ts';
import type { FileChange, Line } from '../../ports/file-change.ts';
import type { Git, GitCall } from './git-cli.ts';

/** Only a rename has two paths. */
const RAW_ENTRY = /:(\d{6}) (\d{6}) (\w+) (\w+) ([A-Z])(?:(?<=R)\d*\0([^\0]+)|\d*)\0([^\0]+)\0/gy;
const STATUSES: Record<string, FileChange['status']> = { A: 'added', D: 'deleted', R: 'renamed' };
const KINDS: Record<string, FileChange['kind']> = { '120000': 'symlink', '160000': 'submodule' };
const ABSENT = '000000';

/** These bound memory. They are far above the review's own limit, which leaves out generated files. */
const MAX_PATCH_MB = 20;
const MAX_CONTENTS_MB = 200;

function atMost(megabytes: number, what: string): GitCall {
  const reason = `${what} past the limit of ${megabytes} MB. Keep data and build output out of the repository, or split the work into smaller tickets.`;
  return { limit: { bytes: megabytes * 1e6, error: new Blocked(reason) } };
}

/** Runs with no working tree, so that a `.gitattributes` in the change cannot hide a file as binary. */
export async function readChanges(git: Git, from: string, to: string): Promise<FileChange[]> {
  const { text } = await git(
    ['diff-tree', '-r', '-M', '-z', '--raw', '--patch', '--no-abbrev', from, to],
    atMost(MAX_PATCH_MB, 'The diff is'),
  );
  const entries = [...text.matchAll(RAW_ENTRY)];
  const patchesAt = entries.reduce((end, [entry]) => end + entry.length, 1);
  const sections = text.slice(patchesAt).split(/(?<=\n)(?=diff --git )/);
  const files = entries.map((entry) => {
    const [, oldMode = '', mode = '', oldBlob = '', blob = '', letter = '', renamedFrom, path = ''] = entry;
    // A file that becomes a link, or the reverse, is shown as a deletion and an addition.
    const patch = sections.splice(0, letter === 'T' ? 2 : 1).join('');
    const special = KINDS[mode === ABSENT ? oldMode : mode];
    const kind = special ?? (/\nBinary files .* differ\n$/.test(patch) ? 'binary' : 'text');
    return { path, oldPath: renamedFrom ?? path, letter, kind, patch, oldBlob, blob } as const;
  });
  const readable = files.filter(({ kind }) => kind === 'text' || kind === 'symlink');
  const contents = await readBlobs(
    git,
    readable.flatMap(({ oldBlob, blob }) => [oldBlob, blob]),
  );
  return files.map(({ path, oldPath, letter, kind, patch, oldBlob, blob }) => ({
    path,
    oldPath,
    status: STATUSES[letter] ?? 'modified',
    kind,
    before: contents.get(oldBlob) ?? null,
    after: contents.get(blob) ?? null,
    ...changedLines(patch),
    patch,
  }));
}

function changedLines(patch: string): { added: Line[]; removed: Line[] } {
  const added: Line[] = [];
  const removed: Line[] = [];
  let at: { old: number; new: number } | null = null;
  for (const line of patch.split('\n')) {
    const hunk = line.startsWith('@@') ? /^@@ -(\d+)\S* \+(\d+)/.exec(line) : null;
    if (hunk) at = { old: Number(hunk[1]), new: Number(hunk[2]) };
    else if (at === null || line.startsWith('diff --git ')) at = null;
    else if (line.startsWith('+')) added.push({ number: at.new++, text: line.slice(1) });
    else if (line.startsWith('-')) removed.push({ number: at.old++, text: line.slice(1) });
    else if (!line.startsWith('\\')) at = { old: at.old + 1, new: at.new + 1 };
  }
  return { added, removed };
}

/** An id that names no blob, such as the zeros of an absent file, is left out. */
export async function readBlobs(git: Git, ids: string[]): Promise<Map<string, string>> {
  const contents = new Map<string, string>();
  if (ids.length === 0) return contents;
  const { stdout } = await git(['cat-file', '--batch'], {
    ...atMost(MAX_CONTENTS_MB, 'The text files to be read are, together,'),
    input: `${[...new Set(ids)].join('\n')}\n`,
  });
  for (let at = 0; at < stdout.length;) {
    const headerEnd = stdout.indexOf('\n', at);
    const [id = '', type, size] = stdout.toString('utf8', at, headerEnd).split(' ');
    at = headerEnd + 1;
    if (size === undefined) {
      // A batch passes over a lost object in silence. Asked for by itself, git complains, and the clone is checked.
      if (/[^0]/.test(id)) await git(['cat-file', '-t', id], { accept: 'any' });
      continue;
    }
    if (type === 'blob') contents.set(id, stdout.toString('utf8', at, at + Number(size)));
    at += Number(size) + 1;
  }
  return contents;
}
