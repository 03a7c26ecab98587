import type { FileChange } from '../../ports/file-change.ts';

const PRAGMA =
  /pragma:?\s*no\s*cover|\b(istanbul|[cv]8)\s+ignore\s+(?!stop|end)|node:coverage\s+(ignore|disable)|LCOV_EXCL_(LINE|START)|:nocov:/i;
const OPENS_REGION = /ignore\s+start|coverage\s+disable|EXCL_START|:nocov:/;
const CLOSES_REGION = /ignore\s+(stop|end)|coverage\s+enable|EXCL_STOP|:nocov:/;

/** The lines that a newly added no-cover comment keeps out of a report, or has it count as run. */
export function newlyHiddenLines({ added, after }: FileChange): Set<number> {
  const lines = (after ?? '').split('\n');
  const hidden = new Set<number>();
  let resumesAt = 0;
  for (const { number, text } of added.filter((line) => PRAGMA.test(line.text))) {
    if (number <= resumesAt) continue;
    const isWholeFile = /ignore\s+file/.test(text);
    resumesAt = isWholeFile ? lines.length : lastHidden(lines, number, text);
    for (let line = isWholeFile ? 1 : number; line <= resumesAt; line += 1) hidden.add(line);
  }
  return hidden;
}

function lastHidden(lines: string[], number: number, pragma: string): number {
  const lineBefore = (from: number, holds: (line: string) => boolean): number => {
    const index = lines.findIndex((line, at) => at >= from && holds(line));
    return index < 0 ? lines.length : index;
  };
  if (OPENS_REGION.test(pragma)) return lineBefore(number, (line) => CLOSES_REGION.test(line)) + 1;
  const count = /ignore\s+next\s+(\d+)/.exec(pragma)?.[1];
  if (count !== undefined) return number + Number(count);
  // It hides one statement with all that is indented under it: its own line's, or the next where it stands alone.
  const head = /^\s*(\/[/*]|@)/.test(pragma) ? number + 1 : number;
  const depth = (lines[head - 1] ?? '').search(/\S/);
  return lineBefore(head, (line) => /^\s*[^\s)]/.test(line) && line.search(/\S/) <= depth);
}
