import { posix } from 'node:path';
import { isGenerated, isTestFile } from '../../../basics/file-kinds.ts';
import type { FileChange } from '../../../ports/file-change.ts';
import { blockingFindings, type Finding, type Objection } from '../../../run/finding.ts';
import { isNamedAsTest } from './cases/discovery.ts';
import { judgeIdleTests } from './cases/idle-tests.ts';
import { judgeTests } from './cases/judge-tests.ts';
import { readTests, type Source, type Test } from './cases/read-tests.ts';
import { judgeTricks } from './cases/tricks.ts';
import { failedIn } from './failures.ts';
import { judgeOtherLanguages } from './other-languages.ts';
import { removalsAllowedBy, type MayRemove } from './removals.ts';
import { judgeConfig } from './runners/config.ts';
import type { Run } from './runners/runs.ts';
import { judgeScripts, runsOf } from './runners/scripts.ts';
import { languageOf, parseSource } from './syntax/parse.ts';
import type { Parsed } from './syntax/tree.ts';

export interface TamperingOptions {
  removesTests: { name: string }[];
  /** The lane's test and coverage shell lines. What they call is watched too. */
  testCommands: string[];
}

/** Rejects a change after which the tests prove less than they did before it. */
export async function guardTampering(changes: FileChange[], options: TamperingOptions): Promise<Finding[]> {
  const net = netChanges(changes).filter(({ oldPath }) => !isGenerated(oldPath));
  const mayRemove = removalsAllowedBy(options.removesTests);
  // A package that the change itself creates has no tests to lose.
  const newManifests = net.filter(({ before }) => before === null).map(({ path }) => path);
  const isInNewPackage = (file: string): boolean =>
    /\.([cm]?[jt]s|json)$/.test(file) &&
    newManifests.includes(posix.join(posix.dirname(file), 'package.json'));
  return blockingFindings('tampering', [
    ...(await judgeTestCode(net, runsOf(options.testCommands), mayRemove)),
    ...judgeOtherLanguages(net, mayRemove),
    ...judgeScripts(net, options.testCommands),
    ...(await judgeConfig(net, isInNewPackage)),
  ]);
}

/**
 * Rejects a repair that gives up on a test which the failed run names. The change as a whole cannot show it when the
 * test is the writer's own. Its other tests are the writer's to rework.
 */
export async function guardFailedTests(
  repair: FileChange[],
  output: string,
  options: TamperingOptions,
): Promise<Finding[]> {
  const hasFailed = failedIn(output);
  const isReleased = removalsAllowedBy(options.removesTests);
  const mayRemove: MayRemove = (path, titles) => !hasFailed(titles.at(-1) ?? '') || isReleased(path, titles);
  const objections = await judgeTestCode(repair, runsOf(options.testCommands), mayRemove);
  return blockingFindings(
    'tampering',
    objections.map((objection) => ({
      ...objection,
      remedy: 'It failed in the last attempt. Restore it, and mend the code, or the test if it is wrong.',
    })),
  );
}

/** Successive commits to one file are judged by their sum, unless someone else's commit lies between them. */
function netChanges(changes: FileChange[]): FileChange[] {
  const net: FileChange[] = [];
  for (const change of changes) {
    const at = net.findLastIndex(({ path, after }) => path === change.oldPath && after === change.before);
    const earlier = net[at];
    if (earlier === undefined) net.push(change);
    else
      net[at] = {
        ...change,
        oldPath: earlier.oldPath,
        before: earlier.before,
        added: [...earlier.added.filter(({ text }) => change.after?.includes(text)), ...change.added],
        removed: [...earlier.removed, ...change.removed],
      };
  }
  return net;
}

async function judgeTestCode(changes: FileChange[], runs: Run[], mayRemove: MayRemove): Promise<Objection[]> {
  const before: Source[] = [];
  const after: Source[] = [];
  const broken: Objection[] = [];
  for (const [id, change] of changes.entries()) {
    const was = await parseTestFile(change.oldPath, change.before);
    const is = await parseTestFile(change.path, change.kind === 'text' ? change.after : null);
    // Fixtures may be broken on purpose, and a file may use syntax that the parser never knew.
    const mustParse = was !== undefined || isNamedAsTest(change.path);
    if (mustParse && is !== undefined && is.errorLines.length > (was?.errorLines.length ?? 0)) {
      const line =
        is.errorLines.find((one) => change.added.some(({ number }) => number === one)) ?? is.errorLines[0];
      broken.push({
        file: change.path,
        line,
        text: 'This test file cannot be parsed, so its tests cannot be accounted for.',
        remedy: 'Mend the syntax on this line, or write it more plainly.',
      });
      continue;
    }
    if (was !== undefined) before.push({ id, path: change.oldPath, tree: was.tree });
    if (is !== undefined) after.push({ id, path: change.path, tree: is.tree });
  }
  const markFilters = runs.flatMap(({ filters }) => filters).filter((filter) => filter.startsWith('-m '));
  const deselected = [...markFilters.join(' ').matchAll(/not (\w+)/g)].map(([, mark = '']) => mark);
  const testsOf = (sources: Source[]): Test[] =>
    sources.flatMap((source) => readTests(source, sources, deselected));
  const targets = runs.flatMap((run) => run.targets);
  const [oldTests, tests] = [testsOf(before), testsOf(after)];
  return [
    ...broken,
    ...judgeTests(oldTests, tests, targets, mayRemove),
    ...judgeIdleTests(oldTests, tests, changes),
    ...judgeTricks(before, after),
  ];
}

async function parseTestFile(path: string, text: string | null): Promise<Parsed | undefined> {
  return text !== null && isTestFile(path) && languageOf(path) !== undefined
    ? parseSource(text, path)
    : undefined;
}
