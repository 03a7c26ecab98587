import { isDocumentation, isTestFile } from '../../basics/file-kinds.ts';
import { isListed } from '../../basics/paths.ts';
import type { FileChange } from '../../ports/file-change.ts';
import type { Finding } from '../../run/finding.ts';
import { withEvidence } from '../commands/evidence.ts';
import { failed, notRun, passed, type Gate, type Verdict } from '../gate.ts';
import { missingDependency } from './red-run.ts';

const REMEDY = 'Add a test that fails without the change and passes with it.';

/** Red, then green: the change's tests must fail where the ticket began. The checks have shown that they pass now. */
export const proofGate: Gate = async (change, { lane, commands }) => {
  const { plan, diff } = change;
  const isTest = ({ path }: FileChange): boolean => isTestFile(path) || isListed(path, lane.testFiles);
  const code = diff.changes.filter(
    ({ path, oldPath }) => !isDocumentation(path) || !isDocumentation(oldPath),
  );
  if (plan?.noBehaviourChange) return notRun('The plan says that no behaviour changes.');
  if (code.length === 0) return notRun('Only documentation changed.');
  // With no plan to say that behaviour is unchanged, a change to tests alone says so itself.
  if (!plan && code.every(isTest)) return notRun('Only tests changed.');

  const tests = diff.changes.filter((file) => isTest(file) && file.status !== 'deleted');
  const reject = (text: string, file: string | undefined, remedy = REMEDY): Verdict => {
    const finding: Finding = { source: 'proof', severity: 'blocking', ...(file && { file }), text, remedy };
    return failed(text, [finding]);
  };
  if (tests.length === 0) return reject('The change has no new or edited test.', code[0]?.path);

  const paths = tests.map(({ path }) => path);
  const red = await commands.runRed(
    change,
    await change.repository.overlay(change.cutFrom, change.head, paths),
  );
  if (red.result !== 'failed') {
    return reject(
      'The new and edited tests also pass without the change, so they prove nothing about it.',
      tests[0]?.path,
    );
  }
  const missing = missingDependency(
    red.output,
    diff.changes.map(({ path }) => path),
  );
  if (missing !== null) {
    const remedy = "Test the change itself, and have the lane's setup command install what the tests need.";
    return reject(
      `Without the change the tests fail only because ${missing} is missing.`,
      tests[0]?.path,
      remedy,
    );
  }
  const verdict = passed('With the new and edited tests and without the change, the test command fails.');
  return { ...verdict, found: { evidence: withEvidence(change.found.evidence, [red]) } };
};
