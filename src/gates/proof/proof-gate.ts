import { isDocumentation, isTestFile } from '../../basics/file-kinds.ts';
import { countOf } from '../../basics/markdown.ts';
import { isListed } from '../../basics/paths.ts';
import type { Finding } from '../../run/finding.ts';
import type { ProvingTest } from '../../run/tested.ts';
import type { Change } from '../change.ts';
import { withEvidence } from '../commands/evidence.ts';
import { hasFailed, rowIdOf } from '../commands/test-run.ts';
import { failed, notRun, passed, type Gate, type Verdict } from '../gate.ts';
import type { Tools } from '../tools.ts';
import { codeOf, groundsFor, type Grounds } from './grounds.ts';
import { showsOnlyNewNames } from './hollow-tests.ts';
import { missingDependency } from './missing-dependency.ts';
import { isRed, redRunOf } from './red-run.ts';

const REMEDY = 'Add a test that fails without the change and passes with it.';
const TESTS_KEPT = 100;

/** Red, then green: the change's tests must fail without it. The checks have shown that they pass now. */
export const proofGate: Gate = async (change, tools) => {
  const { verdict, proving = [] } = await judge(change, tools);
  return { ...verdict, found: { ...verdict.found, tested: { ...change.found.tested, proving } } };
};

async function judge(change: Change, tools: Tools): Promise<{ verdict: Verdict; proving?: ProvingTest[] }> {
  const { plan, diff } = change;
  const code = diff.changes.filter(
    ({ path, oldPath }) => !isDocumentation(path) || !isDocumentation(oldPath),
  );
  if (plan?.noBehaviourChange) return { verdict: notRun('The plan says that no behaviour changes.') };
  if (code.length === 0) return { verdict: notRun('Only documentation changed.') };

  const grounds = await groundsFor(change, tools);
  const { files } = grounds.edits;
  const isTest = (path: string): boolean =>
    isTestFile(path) ||
    isListed(path, tools.lane.testFiles) ||
    files.some((file) => file.change.path === path && codeOf(file, 'before') === codeOf(file, 'after'));
  // With no plan to say that behaviour is unchanged, a change to tests alone says so itself.
  if (!plan && code.every(({ path }) => isTest(path))) return { verdict: notRun('Only tests changed.') };

  const reject = (text: string, file: string | undefined, remedy = REMEDY): { verdict: Verdict } => {
    const finding: Finding = { source: 'proof', severity: 'blocking', ...(file && { file }), text, remedy };
    return { verdict: failed(text, [finding]) };
  };
  const first = files.find(({ change: { status } }) => status !== 'deleted')?.change.path;
  if (first === undefined) {
    const repair = await repairIn(grounds);
    return repair
      ? { verdict: passed(repair) }
      : reject('The change has no new or edited test.', code[0]?.path);
  }

  const red = await redRunOf(grounds);
  const named = red.tests.filter(isRed);
  // A failure that no report explains, as of a type check, counts too.
  if (named.length === 0 && (red.run.passed || red.run.tests.some(hasFailed)))
    return reject(
      'The new and edited tests also pass without the change, so they prove nothing about it.',
      first,
    );
  const missing = missingDependency(
    red.run.output,
    diff.changes.map(({ path }) => path),
  );
  if (missing !== null && !named.some(({ before }) => before === 'failed')) {
    const remedy = "Test the change itself, and have the lane's setup command install what the tests need.";
    return reject(`Without the change the tests fail only because ${missing} is missing.`, first, remedy);
  }
  if (showsOnlyNewNames(grounds, red)) {
    const text =
      'The new and edited tests fail without the change only because a name is new. They assert nothing that could fail with it.';
    return reject(text, first, 'Assert on what the code does, against a value that is written in the test.');
  }

  const reason =
    named.length > 0
      ? `${countOf(named.length, 'test')} ${named.length === 1 ? 'fails' : 'fail'} without the change.`
      : 'With the new and edited tests and without the change, the test command fails.';
  const { line, output } = red.run;
  const evidence = withEvidence(change.found.evidence, [
    { gate: 'red', line, tree: red.tree, result: 'failed', output },
  ]);
  const proving = [...named, ...red.tests.filter((test) => !isRed(test))].map(
    ({ test: _test, ...shown }) => shown,
  );
  return { verdict: { ...passed(reason), found: { evidence } }, proving: proving.slice(0, TESTS_KEPT) };
}

/** A change that repairs the base needs no test of its own: the old ones are red without it. */
async function repairIn({ change, tools, base, green }: Grounds): Promise<string | null> {
  const { state, command, failedTwice } = await tools.commands.checkBase(change, base);
  const passing = new Set(green.tests.filter(({ result }) => result === 'passed').map(rowIdOf));
  const repaired = failedTwice.filter((id) => passing.has(id)).length;
  if (repaired > 0) return `The change repairs ${countOf(repaired, 'test')} of those that fail on the base.`;
  return state !== 'sound' && green.passed
    ? `The ${command} command fails on the base, and passes with the change.`
    : null;
}
