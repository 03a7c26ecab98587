import { LRUCache } from 'lru-cache';
import { digest } from '../../../basics/digest.ts';
import { messageOf } from '../../../basics/errors.ts';
import { repositoryIn } from '../../../branches/context.ts';
import { diffOfWork } from '../../../branches/own-diff.ts';
import type { FileChange } from '../../../ports/file-change.ts';
import type { Redact } from '../../../redaction/redact-all.ts';
import { redactEach } from '../../../redaction/redact-lines.ts';
import type { Run } from '../../../run/run.ts';
import type { Services } from '../../../steps/support/context.ts';

export const LINES_SHOWN = 3000;
const DIFFS_KEPT = 8;

export interface DiffRow {
  kind: 'hunk' | 'added' | 'removed' | 'same';
  /** The line's number in the old file and in the new one. */
  before: number | null;
  after: number | null;
  text: string;
}

export interface DiffFile extends Pick<FileChange, 'path' | 'oldPath' | 'status'> {
  size: string;
  rows: DiffRow[];
  isCut: boolean;
  /** A line of the new file, redacted. */
  lineAt: (number: number) => string | undefined;
}

export type ShownDiff = { fingerprint: string; files: DiffFile[] } | { absent: string };

/** The ticket's own change, as the gates see it. An open page asks every few seconds, so the last few are kept. */
export function diffsOf(signal: AbortSignal): (services: Services, run: Run) => Promise<ShownDiff> {
  const kept = new LRUCache<string, ShownDiff>({ max: DIFFS_KEPT });
  return async (services, run) => {
    const id = digest([run.id, run.build.work]);
    try {
      const diff = kept.get(id) ?? (await read(services, run, signal));
      kept.set(id, diff);
      return diff;
    } catch (error) {
      return { absent: `The diff cannot be shown. ${services.redact(messageOf(error))}` };
    }
  };
}

async function read(services: Services, run: Run, signal: AbortSignal): Promise<ShownDiff> {
  const context = { ...services, run, signal };
  const diff = run.build.work && (await diffOfWork(context, await repositoryIn(context), run.build.work));
  if (!diff?.changes.length) return { absent: 'Nothing is committed yet.' };
  let room = LINES_SHOWN;
  const files = diff.changes.map(
    ({ path, oldPath, status, kind, added, removed, patch, after }): DiffFile => {
      const all = room > 0 ? rowsOf(patch, services.redact) : null;
      const rows = all?.slice(0, room) ?? [];
      room -= rows.length;
      let lines: string[] | undefined;
      return {
        path,
        oldPath,
        status,
        size: kind === 'text' ? `+${added.length} −${removed.length}` : kind,
        rows,
        isCut: rows.length !== all?.length,
        lineAt: (number) => (lines ??= redactEach(after?.split('\n') ?? [], services.redact))[number - 1],
      };
    },
  );
  return { fingerprint: diff.fingerprint, files };
}

export function rowsOf(patch: string, redact: Redact): DiffRow[] {
  const start = patch.search(/^@@/m);
  const lines = start < 0 ? [] : patch.slice(start).replace(/\n$/, '').split('\n');
  let [before, after] = [0, 0];
  const rows = lines.map((line): DiffRow => {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
    const text = line.slice(1);
    if (line.startsWith('+')) return { kind: 'added', before: null, after: after++, text };
    if (line.startsWith('-')) return { kind: 'removed', before: before++, after: null, text };
    if (line.startsWith(' ')) return { kind: 'same', before: before++, after: after++, text };
    return { kind: 'hunk', before: null, after: null, text: line };
  });
  const texts = redactEach(
    rows.map(({ text }) => text),
    redact,
  );
  return rows.map((row, index) => ({ ...row, text: texts[index] ?? '' }));
}
