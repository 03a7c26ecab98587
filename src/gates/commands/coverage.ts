import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { isDocumentation, isGenerated, isManifest, isTestFile } from '../../basics/file-kinds.ts';
import type { FileChange } from '../../ports/file-change.ts';
import { newlyHiddenLines } from './coverage-pragmas.ts';
import { readCoverageReport, type MeasuredFile } from './coverage-report.ts';

export interface ChangedLineCoverage {
  covered: number;
  total: number;
  uncovered: { file: string; lines: number[] }[];
}

const NEVER_RUN = /\.d\.[cm]?ts$|(^|\/)([^/]+\.config|\.\w+rc)\.[cm]?[jt]s$/;
const NOT_CODE = /^\s*(#|\/\/|\/?\*|[\s()[\]{};,]*$)/;
const RUNS_IN_TYPESCRIPT =
  /^(export\s+)?(default|const|let|var|function|async|abstract|class|enum|await|if|for|try)\b|^[\w$]+[.(]/m;

/** How many of the added lines the tests ran. `report` is the text of an LCOV or Cobertura report. */
export async function changedLineCoverage(
  report: string,
  changes: FileChange[],
  worktree: string,
  directory = '.',
): Promise<ChangedLineCoverage> {
  const measured = (await readCoverageReport(report)).map((file) => located(file, worktree, directory));
  const languages = new Set(measured.flatMap(({ paths }) => paths.map(languageOf)));
  const result: ChangedLineCoverage = { covered: 0, total: 0, uncovered: [] };

  for (const change of latest(changes).filter(isSource)) {
    const records = recordsOf(change.path, measured);
    if (records.length === 0 && !(languages.has(languageOf(change.path)) && canRun(change))) continue;
    const hits = records.flatMap((record) => record.hits);
    const listed = new Set(hits.map(([line]) => line));
    const run = new Set(hits.filter(([, count]) => count > 0).map(([line]) => line));
    const hidden = newlyHiddenLines(change);
    const counted = change.added.filter(({ number, text }) =>
      records.length === 0 || hidden.has(number) ? !NOT_CODE.test(text) : listed.has(number),
    );
    const missed = counted.map(({ number }) => number).filter((line) => hidden.has(line) || !run.has(line));
    result.total += counted.length;
    result.covered += counted.length - missed.length;
    if (missed.length > 0) result.uncovered.push({ file: change.path, lines: missed });
  }
  return result;
}

function isSource({ path, kind, after }: FileChange): boolean {
  return (
    kind === 'text' &&
    after !== null &&
    ![isTestFile, isDocumentation, isGenerated, isManifest].some((is) => is(path))
  );
}

/** Reports rightly leave out tool settings and files that hold only types. */
function canRun({ path, after }: FileChange): boolean {
  return !NEVER_RUN.test(path) && (!/\.[cm]?tsx?$/.test(path) || RUNS_IN_TYPESCRIPT.test(after ?? ''));
}

function languageOf(path: string): string {
  return posix.extname(path).replace(/^\.[cm]?[jt]sx?$/, '.js');
}

/** One change for each path. Lines of an earlier commit have moved since, so each is found again by its text. */
function latest(changes: FileChange[]): FileChange[] {
  const byPath = new Map<string, FileChange>();
  for (const change of changes) {
    const lines = (change.after ?? '').split('\n');
    const added = new Map(change.added.map((line) => [line.number, line]));
    for (const { number, text } of byPath.get(change.oldPath)?.added ?? []) {
      const same = lines.flatMap((line, index) =>
        line.trimEnd() === text.trimEnd() && !added.has(index + 1) ? [index + 1] : [],
      );
      const [nearest] = same.toSorted((a, b) => Math.abs(a - number) - Math.abs(b - number));
      if (nearest !== undefined) added.set(nearest, { number: nearest, text });
    }
    byPath.delete(change.oldPath);
    byPath.set(change.path, {
      ...change,
      added: [...added.values()].toSorted((a, b) => a.number - b.number),
    });
  }
  return [...byPath.values()];
}

function located(
  { paths, hits }: MeasuredFile,
  worktree: string,
  directory: string,
): MeasuredFile & { exists: boolean } {
  const root = `${posix.resolve(worktree)}/`;
  const relative = paths.map((path) => (path.startsWith(root) ? path.slice(root.length) : path));
  const fromDirectory = paths
    .filter((path) => !posix.isAbsolute(path))
    .map((path) => posix.join(directory, path));
  const found = [...fromDirectory, ...relative].find(
    (path) => !posix.isAbsolute(path) && existsSync(root + path),
  );
  return { paths: found === undefined ? relative : [found], hits, exists: found !== undefined };
}

/** A report made in a subfolder, a container or a Go module spells paths from another root, so their ends are compared. */
function recordsOf(path: string, measured: (MeasuredFile & { exists: boolean })[]): MeasuredFile[] {
  const exact = measured.filter(({ paths }) => paths.includes(path));
  if (exact.length > 0) return exact;
  const spellings = measured
    .flatMap(({ paths, exists }) => (exists ? [] : paths))
    .filter((one) => one.endsWith(`/${path}`) || path.endsWith(`/${one}`));
  const [closest] = spellings.toSorted(
    (a, b) => Math.abs(a.length - path.length) - Math.abs(b.length - path.length),
  );
  return measured.filter(({ paths }) => closest !== undefined && paths.includes(closest));
}
