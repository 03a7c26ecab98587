import { posix } from 'node:path';
import { isDocumentation } from '../../basics/file-kinds.ts';
import { countOf } from '../../basics/markdown.ts';
import type { Finding } from '../../run/finding.ts';
import type { Mutants } from '../../run/tested.ts';
import { languageOf } from '../../syntax/languages.ts';
import { hasFailed, rowIdOf, type TestRun } from '../commands/test-run.ts';
import { failed, notRun, passed, type Gate, type Verdict } from '../gate.ts';
import type { TestResult } from '../runners/runner.ts';
import { groundsFor, ownTests, type Grounds } from './grounds.ts';
import { mutantsOf, shippedCode, type Mutant } from './mutants.ts';

const LEAST_BUDGET_MS = 60_000;
/** A mutant may take this many times the run without it, and a little more, before it is taken to hang. */
const SLOWDOWN = 3;
const SLACK_MS = 10_000;
/** For a command that gives no report. */
const NOT_COMPILED =
  /\bSyntaxError\b|\bIndentationError\b|\berror (TS|CS)\d+|^error(\[E\d+\]|: could not compile)|\[build failed\]|COMPILATION ERROR|^\S+\.java:\d+: error|Parse error/m;

/** Makes small faults in the changed lines. Tests that notice none of them do not test the change. */
export const mutantsGate: Gate = async (change, tools) => {
  const { verdict, mutants = null } =
    tools.lane.mutants === 0
      ? { verdict: notRun('The lane has `mutants: 0`.') }
      : await judge(await groundsFor(change, tools));
  return { ...verdict, found: { tested: { ...change.found.tested, mutants } } };
};

async function judge(grounds: Grounds): Promise<{ verdict: Verdict; mutants?: Mutants }> {
  const { change, tools, green } = grounds;
  const { lane, redact, agents } = tools;
  // As many again, to stand in for those that do not compile.
  const candidates = await mutantsOf(grounds, 2 * lane.mutants);
  if (candidates.length === 0) return { verdict: notRun(`No mutant was tried. ${whyNone(grounds)}`) };

  const own = await ownTests(grounds);
  const baseline = own?.run ?? green;
  const runWith = async (label: string, files: Map<string, string | null>): Promise<TestRun> => {
    const { repository, head } = change;
    const commit = await repository.scratch(await repository.edit(head, files), [head]);
    // The baseline may have found everything compiled, which the run of the whole suite did not.
    const timeoutMs = SLOWDOWN * baseline.durationMs + green.durationMs + SLACK_MS;
    return tools.commands.try(change, {
      label,
      commit,
      dependenciesOf: head,
      choice: own?.choice,
      shouldFail: true,
      timeoutMs,
    });
  };

  const deadline = agents.clock.now() + Math.max(LEAST_BUDGET_MS, green.durationMs);
  const survivors: Mutant[] = [];
  let [killed, isCutShort] = [0, false];
  for (const mutant of candidates) {
    if (killed + survivors.length === lane.mutants) break;
    isCutShort = agents.clock.now() >= deadline;
    if (isCutShort) break;
    const { file, line, mutated } = mutant;
    const fate = fateOf(await runWith(`mutant at ${file}:${line}`, new Map([[file, mutated()]])), baseline);
    if (fate === 'killed') killed += 1;
    if (fate === 'survived') survivors.push(mutant);
  }

  const cut = isCutShort ? ' Time ran out before the rest were tried.' : '';
  if (killed + survivors.length === 0)
    return { verdict: notRun(`No mutant counts, since none that was tried compiled and loaded.${cut}`) };
  const isExcused =
    isCutShort || change.plan?.noBehaviourChange || survivors.every(({ kind }) => kind === 'boundary');
  // What the tests are about may lie where no fault can be made, such as in an annotation or a template.
  const rest = killed > 0 || isExcused ? null : otherFilesAsTheyWere(grounds, survivors);
  if (rest?.size && (await runWith('mutant with the other files put back', rest)).tests.some(failsAssertion))
    killed += 1;

  const mutants = {
    killed,
    survivors: survivors.map(({ file, line, description }) => ({ file, line, fault: redact(description) })),
  };
  const caught = `The tests caught ${killed} of ${countOf(killed + survivors.length, 'mutant')}.${cut}`;
  return { verdict: killed > 0 || isExcused ? passed(caught) : allSurvived(mutants), mutants };
}

function otherFilesAsTheyWere({ changes, edits }: Grounds, tried: Mutant[]): Map<string, string | null> {
  const taken = new Set([...tried.map(({ file }) => file), ...edits.files.map(({ change }) => change.path)]);
  const others = changes.filter(
    ({ path, kind, status }) =>
      kind === 'text' && status === 'modified' && !taken.has(path) && !isDocumentation(path),
  );
  return new Map(others.map(({ path, before }) => [path, before]));
}

function failsAssertion({ result }: TestResult): boolean {
  return result === 'failed';
}

function allSurvived({ survivors }: Mutants): Verdict {
  const findings = survivors.map(({ file, line, fault }): Finding => ({
    source: 'mutants',
    severity: 'blocking',
    file,
    line,
    text: `The tests still pass with this fault: ${fault}.`,
    remedy: 'Run the real code in a test, and assert on its result.',
  }));
  const count = survivors.length;
  return failed(
    `Every mutant survived, ${count} of ${count}: the tests still passed with each small bug planted in the changed lines, so they do not test the change.`,
    findings,
  );
}

/** A failure with no failed test is one of compiling, loading or linting. */
function fateOf(run: TestRun, baseline: TestRun): 'killed' | 'survived' | 'does not count' {
  if (run.timedOut) return 'killed';
  if (baseline.tests.length === 0)
    return run.passed ? 'survived' : NOT_COMPILED.test(run.output) ? 'does not count' : 'killed';
  const expected = new Set(baseline.tests.filter(({ result }) => result === 'passed').map(rowIdOf));
  if (run.tests.some((test) => hasFailed(test) && expected.has(rowIdOf(test)))) return 'killed';
  const ran = new Set(run.tests.map(rowIdOf));
  return run.passed || (!baseline.passed && [...expected].every((id) => ran.has(id)))
    ? 'survived'
    : 'does not count';
}

function whyNone(grounds: Grounds): string {
  const paths = shippedCode(grounds).map(({ path }) => path);
  if (paths.length === 0) return 'No line of code was added or edited.';
  if (paths.some(languageOf)) return 'The changed lines hold no condition, statement or value to change.';
  return `Mutants are not supported in ${[...new Set(paths.map((path) => posix.extname(path) || posix.basename(path)))].slice(0, 5).join(', ')} files.`;
}
