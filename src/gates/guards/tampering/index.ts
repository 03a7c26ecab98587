import { posix } from 'node:path';
import { isGenerated } from '../../../basics/file-kinds.ts';
import type { FileChange } from '../../../ports/file-change.ts';
import type { ReadSources } from '../../../ports/syntax.ts';
import { blockingFindings, type Finding } from '../../../run/finding.ts';
import type { NamedTest } from '../../../run/plan.ts';
import { testEditsIn } from '../../proof/test-edits.ts';
import { entryFor, type TestName } from '../../proof/test-names.ts';
import { judgeTests } from './assertions.ts';
import { failedIn } from './failures.ts';
import { judgeConfig } from './runners/config.ts';
import { judgeScripts } from './runners/scripts.ts';
import { judgeTricks } from './tricks.ts';
import { judgeUnparsed } from './unparsed.ts';

export interface TamperingOptions {
  /** The tests that the plan lets change or go. */
  released: NamedTest[];
  /** The lane's test and coverage shell lines. What they call is watched too. */
  testCommands: string[];
  readSources: ReadSources;
}

/** Rejects a change after which the tests certainly prove less than they did before it. */
export async function guardTampering(changes: FileChange[], options: TamperingOptions): Promise<Finding[]> {
  const net = netChanges(changes).filter(({ oldPath }) => !isGenerated(oldPath));
  const edits = await testEditsIn(net, options.readSources);
  const isReleased = (test: TestName): boolean => entryFor(options.released, test) !== undefined;
  // A package that the change itself creates has no tests to lose.
  const newManifests = net.filter(({ before }) => before === null).map(({ path }) => path);
  const isInNewPackage = (file: string): boolean =>
    /\.([cm]?[jt]s|json)$/.test(file) &&
    newManifests.includes(posix.join(posix.dirname(file), 'package.json'));
  return blockingFindings('tampering', [
    ...judgeTests(edits, isReleased),
    ...judgeTricks(edits.files),
    ...judgeUnparsed(edits.files, isReleased),
    ...judgeScripts(net, options.testCommands),
    ...(await judgeConfig(net, isInNewPackage, options.readSources)),
  ]);
}

/**
 * Rejects a repair that gives up on a test which the failed run names. The change as a whole cannot show it when the
 * test is the writer's own. Its other tests are the writer's to rework.
 */
export async function guardFailedTests(
  repair: FileChange[],
  output: string,
  { released, readSources }: TamperingOptions,
): Promise<Finding[]> {
  const hasFailed = failedIn(output);
  const isReleased = (test: TestName): boolean =>
    !hasFailed(test.titles.at(-1) ?? '') || entryFor(released, test) !== undefined;
  return blockingFindings(
    'tampering',
    judgeTests(await testEditsIn(repair, readSources), isReleased).map((objection) => ({
      ...objection,
      remedy: 'It failed in the last attempt. Restore it, and fix the code, or the test if it is wrong.',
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
