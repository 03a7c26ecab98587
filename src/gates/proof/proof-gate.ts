import { digest } from '../../basics/digest.ts';
import { isDocumentation, isTestFile } from '../../basics/file-kinds.ts';
import type { FileChange } from '../../ports/file-change.ts';
import type { Finding } from '../../run/finding.ts';
import type { Evidence } from '../../run/run.ts';
import { laneIn, type Context } from '../../steps/support/context.ts';
import type { Subject } from '../../steps/support/subject.ts';
import { runBuilt, setUp, withEvidence } from '../commands/lane-commands.ts';
import { goesOn, rejection, type Gate } from '../gate.ts';
import { inPlan } from '../guards/scope.ts';
import { missingDependency } from './red-run.ts';

const REMEDY = 'Add a test that fails without the change and passes with it.';

/** Red, then green: the change's tests must fail where the ticket began. The checks have shown that they pass now. */
export const proofGate: Gate = {
  name: 'proof',
  kind: 'opinion',
  async judge(context, subject) {
    const { plan, scope } = subject;
    const isTest = ({ path }: FileChange): boolean =>
      isTestFile(path) || inPlan(path, laneIn(context).testFiles);
    const code = scope.changes.filter(
      ({ path, oldPath }) => !isDocumentation(path) || !isDocumentation(oldPath),
    );
    if (plan?.noBehaviourChange) return goesOn('not run', 'The plan says that no behaviour changes.');
    if (code.length === 0) return goesOn('not run', 'Only documentation changed.');
    // With no plan to say that behaviour is unchanged, a change to tests alone says so itself.
    if (!plan && code.every(isTest)) return goesOn('not run', 'Only tests changed.');

    const tests = scope.changes.filter((change) => isTest(change) && change.status !== 'deleted');
    const reject = (
      text: string,
      file: string | undefined,
      remedy = REMEDY,
    ): ReturnType<typeof rejection> => {
      const finding: Finding = { source: 'proof', severity: 'blocking', ...(file && { file }), text, remedy };
      return rejection(subject, text, [finding]);
    };
    if (tests.length === 0) return reject('The change has no new or edited test.', code[0]?.path);

    const red = await runWithoutTheChange(context, subject, tests);
    if (red.result !== 'failed') {
      return reject(
        'The new and edited tests also pass without the change, so they prove nothing about it.',
        tests[0]?.path,
      );
    }
    const missing = missingDependency(
      red.output,
      scope.changes.map(({ path }) => path),
    );
    if (missing !== null) {
      const remedy = "Test the change itself, and have the lane's setup command install what the tests need.";
      return reject(
        `Without the change the tests fail only because ${missing} is missing.`,
        tests[0]?.path,
        remedy,
      );
    }
    const verdict = goesOn(
      'passed',
      'With the new and edited tests and without the change, the test command fails.',
    );
    return { ...verdict, changes: { evidence: withEvidence(context.run.evidence, [red]) } };
  },
};

async function runWithoutTheChange(
  context: Context,
  subject: Subject,
  tests: FileChange[],
): Promise<Evidence> {
  const { store, run, lease } = context;
  const { repository, worktree, head, cutFrom } = subject;
  const { commands, env } = laneIn(context);
  const tree = await repository.overlay(
    cutFrom,
    head,
    tests.map(({ path }) => path),
  );
  const id = digest(['red', tree, commands.build, commands.test, env]);
  const evidence = { gate: 'red', line: context.redact(commands.test), tree };
  const known = await store.pass(run.id, id);
  if (known) return { ...evidence, result: 'failed', output: known.output };

  // The change's dependencies stay installed, so that only its code is missing.
  await setUp(context, subject, head);
  const commit = await repository.scratch(tree, [cutFrom]);
  await worktree.checkout(commit);
  const { passed, line, output } = await runBuilt(context, subject, commit, 'test');
  if (!passed) await store.commit(lease, { pass: { id, flaky: false, output } });
  return { ...evidence, line, result: passed ? 'passed' : 'failed', output };
}
