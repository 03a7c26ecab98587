import { isManifest } from '../../basics/file-kinds.ts';
import { distinctBy } from '../../basics/lists.ts';
import { code, countOf } from '../../basics/markdown.ts';
import type { Finding } from '../../run/finding.ts';
import type { NamedTest } from '../../run/plan.ts';
import type { Change } from '../change.ts';
import { idOf, passingIn, type TestRun } from '../commands/test-run.ts';
import { failed, notRun, passed, type Gate, type Verdict } from '../gate.ts';
import { projectAt, recognisedIn } from '../runners/table.ts';
import { changedTests } from './changed-tests.ts';
import { groundsFor, NO_REPORT, type Grounds } from './grounds.ts';
import { missingTests, type Missing } from './missing-tests.ts';
import { brokenTests, oldVersionsIn, type Broken } from './old-versions.ts';
import type { TestFile } from './test-edits.ts';
import { entryFor, fullName, names, releasedBy, type TestName } from './test-names.ts';

const FINDINGS_SHOWN = 20;
const NAMES_SHOWN = 5;
/** Past this many in one file, the file is proposed. */
const TESTS_PROPOSED = 10;

/** Every test that passed on the base must still run and, as it was written there, still pass. */
export const oldTestsGate: Gate = async (change, tools) => {
  const grounds = await groundsFor(change, tools);
  const { verdict, rewritten = [] } = await judge(grounds);
  const entries = [
    ...releasedBy(change.plan),
    ...rewritten.map((test) => ({ name: fullName(test), reason: null })),
  ];
  const hasReport = grounds.green.tests.length > 0;
  return {
    ...verdict,
    reason: hasReport ? verdict.reason : `${verdict.reason} ${NO_REPORT}`,
    found: { tested: { ...change.found.tested, changed: changedTests(grounds, entries) } },
  };
};

async function judge(grounds: Grounds): Promise<{ verdict: Verdict; rewritten?: Broken[] }> {
  const { change, green } = grounds;
  const old = oldVersionsIn(grounds, (file) => mayChange(grounds, file));
  const nothingToRun = { verdict: notRun('No old test needed a second run.') };
  if (green.tests.length === 0 && !old && !(await mayHaveLostReport(grounds))) return nothingToRun;

  const onBase = await grounds.tools.commands.runOnBase(change, grounds.base);
  if (onBase.tests.length === 0 && !onBase.passed)
    return {
      verdict: notRun('The test command fails on the base too, so there is nothing to compare with.'),
    };

  const lost = await lostTests(grounds, onBase);
  if (lost.length > 0) return { verdict: sentBack(lost) };
  if (green.tests.length === 0 && !old) return nothingToRun;

  const broken = (old ? await brokenTests(grounds, old, onBase) : []).filter(
    (test) => !isExcused(change, test),
  );
  const what = 'has lost a row of its table, which would fail now';
  const rows = broken.filter(({ isRowGone }) => isRowGone).map((test) => ({ test, what }));
  if (rows.length > 0) return { verdict: sentBack(rows) };
  if (broken.length === 0) return { verdict: passed(whatPassed(change, onBase, old !== null)) };

  const rewritten = byFileWhereMany(broken);
  return { verdict: verdictOn(rewritten, grounds), rewritten };
}

/** No results may also mean that the change has put the runner out of action. */
async function mayHaveLostReport({ change, tools: { lane }, base, changes }: Grounds): Promise<boolean> {
  if (changes.some(({ path }) => isManifest(path))) return true;
  return recognisedIn(await projectAt(change.repository, base, lane), lane).length > 0;
}

/** What the plan names, and what a person has done to a test, is not held against the writer. */
function isExcused({ plan, diff, strict }: Change, test: TestName): boolean {
  const latest = diff.commits.findLast(({ files }) => files.includes(test.file ?? ''));
  return entryFor(releasedBy(plan), test) !== undefined || (!strict && latest?.byWriter === false);
}

function mayChange(
  { change, green, edits }: Grounds,
  { change: { oldPath, before } }: Pick<TestFile, 'change'>,
): boolean {
  if (isExcused(change, { file: oldPath, titles: [] })) return true;
  // With no report, a failure cannot be traced to one test, so a name in the plan covers its whole file.
  const holds = ({ name }: NamedTest): boolean =>
    before?.includes(name) || edits.before.some((test) => test.file === oldPath && names(name, test));
  return green.tests.length === 0 && releasedBy(change.plan).some(holds);
}

async function lostTests(grounds: Grounds, onBase: TestRun): Promise<Missing[]> {
  const missing = (await missingTests(grounds, onBase)).filter(
    ({ test }) => !isExcused(grounds.change, test),
  );
  if (missing.length === 0) return [];
  // A name can hold a time or a random number, and a test can skip itself now and then.
  const { change, tools, base } = grounds;
  const trial = { label: 'the base', commit: base, dependenciesOf: base, isRepeat: true };
  const again = new Set(passingIn(await tools.commands.try(change, trial)).map(idOf));
  return missing.filter(({ test }) => again.has(idOf(test)));
}

function whatPassed({ plan }: Change, onBase: TestRun, ranOld: boolean): string {
  const count = passingIn(onBase).length;
  const facts = [
    count > 0 && `of the ${countOf(count, 'test')} that passed on the base, none is missing`,
    ranOld && 'the old versions of the edited tests pass on the new code',
  ].filter(Boolean);
  const text = facts.join(', and ') || 'the base has no test that passes';
  const exception = releasedBy(plan).length > 0 ? ', except as the plan allows' : '';
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${exception}.`;
}

function verdictOn(rewritten: Broken[], grounds: Grounds): Verdict {
  const listed = rewritten.slice(0, NAMES_SHOWN).map((test) => code(fullName(test)));
  const more = rewritten.length > listed.length ? ` and ${rewritten.length - listed.length} more` : '';
  const reason = `The change rewrites what existing tests expect: ${listed.join(', ')}${more}.`;
  if (!grounds.change.plan) return passed(`${reason} With no plan, that is for the reviewer to judge.`);

  const findings = rewritten.map((test): Finding => ({
    source: 'oldTests',
    severity: 'blocking',
    ...(test.file && { file: test.file }),
    text: `The old version of ${fullName(test)} does not pass on the new code. ${test.why}`.trim(),
    remedy: 'Fix the code, or name the test under `changesTests` in the plan.',
  }));
  const changesTests = rewritten.map(fullName).map((name) => {
    const [edit, other] = changedTests(grounds, [{ name, reason: null }]);
    const lines =
      edit?.before && edit.after && !other
        ? ` It had ${code(edit.before)}, and now has ${code(edit.after)}.`
        : '';
    return { name, reason: `The writer changed it, and its old version fails on the new code.${lines}` };
  });
  return { result: 'failed', next: 'plan', reason, findings, changesTests };
}

function sentBack(lost: { test: TestName; what: string }[]): Verdict {
  const findings = lost.slice(0, FINDINGS_SHOWN).map(({ test, what }): Finding => ({
    source: 'oldTests',
    severity: 'blocking',
    ...(test.file && { file: test.file }),
    text: `The test "${test.titles.join(' > ')}" passed without the change, and ${what}.`,
    remedy:
      'Restore it and make the code pass it. If the ticket makes it obsolete, answer with its name in `changesTests`, so that a person can approve.',
  }));
  return failed(
    `${countOf(lost.length, 'test')} that passed on the base ${lost.length === 1 ? 'is' : 'are'} missing or switched off.`,
    findings,
  );
}

function byFileWhereMany(broken: Broken[]): Broken[] {
  const isMany = ({ file }: Broken): boolean =>
    file !== null && broken.filter((other) => other.file === file).length > TESTS_PROPOSED;
  return distinctBy(
    broken.map((test) => (isMany(test) ? { ...test, titles: [] } : test)),
    fullName,
  );
}
