import { createShell } from '../../adapters/process/shell.ts';
import { fileBaseResults } from '../../adapters/store/file-base-results.ts';
import { systemClock } from '../../adapters/system-clock.ts';
import { failureExcerpt } from '../../basics/failure-excerpt.ts';
import { countOf } from '../../basics/markdown.ts';
import type { Lane } from '../../config/schema.ts';
import { baseResultId, storedBaseResult, type BaseResult } from '../../gates/commands/base-result.ts';
import {
  coverageArtefact,
  Executor,
  type CommandDeps,
  type Execution,
} from '../../gates/commands/executor.ts';
import { failuresIn, objectionToBase } from '../../gates/commands/known-failures.ts';
import { LaneCommands } from '../../gates/commands/lane-commands.ts';
import { choiceOf } from '../../gates/commands/test-run.ts';
import { runsToItsEnd } from '../../gates/commands/whole-command.ts';
import { projectAt, runnersFor } from '../../gates/runners/table.ts';
import { failure, pass, warning, type Diagnosis } from '../../ports/diagnosis.ts';
import { languageOf } from '../../syntax/languages.ts';
import { memoryJournal } from '../review/memory-journal.ts';
import type { CheckTools, Fetched } from './lane.ts';

const OTHERS = ['format', 'lint', 'coverage', 'scan'] as const;
const OUTPUT_CHARACTERS = 2000;

/** What the daemon does while a plan waits, and then the lane's other commands. */
export async function trialRun(
  name: string,
  lane: Lane,
  base: Fetched,
  tools: CheckTools,
): Promise<Diagnosis[]> {
  const {
    loaded: { config },
    host,
    trialDir,
    redact,
    signal,
  } = tools;
  const { repository, worktree, tip } = base;
  const journal = memoryJournal();
  const deps: CommandDeps = {
    config,
    lane: { ...lane, reuseSetup: false },
    journal,
    redact,
    signal,
    clock: systemClock,
    shell: createShell(host),
    bases: fileBaseResults(trialDir),
    ticket: { key: 'DOCTOR-1', keys: [] },
    slot: config.concurrency,
  };
  const workspace = { repository, worktree, head: tip, cutFrom: tip, base: tip };
  const commands = new LaneCommands(deps);
  const result = await commands.checkBase(workspace, tip);
  // Another lane with the same commands may have found the result.
  if (result.state !== 'broken') await commands.setUp(workspace, tip);

  const subjectOf = (what: string): string => `Lane ${name}: ${what}`;
  const timed = (await journal.events()).flatMap(({ data: { command, durationMs } }) =>
    command === result.command ? [] : pass(subjectOf(`running ${String(command)}`), took(Number(durationMs))),
  );
  const where = host.sandbox ? ' inside the sandbox' : '';
  const subject = subjectOf(`running ${result.command}`);
  if (result.state === 'broken') {
    const detail = `The tests cannot run on ${lane.base}${where}. ${describeFailure(result.run)}`;
    return [
      ...timed,
      failure(subject, detail, `Fix ${lane.base}, or lanes.${name}.commands.${result.command}.`),
    ];
  }

  const daemons = { ...deps, bases: fileBaseResults(config.stateDir) };
  const stored = await storedBaseResult(daemons, tip);
  if (stored && stored.state !== result.state) await daemons.bases.write(baseResultId(daemons, tip), null);

  const others: Diagnosis[] = [];
  for (const command of OTHERS.filter((one) => lane.commands[one] !== undefined)) {
    const run = await new Executor(deps).runBuilt(workspace, { name: command, commit: tip });
    others.push(
      lineFor(
        subjectOf(`running ${command}`),
        run,
        `Fix ${lane.base}, or lanes.${name}.commands.${command}.`,
      ),
    );
  }
  const hasCoverage = (await journal.artefact(coverageArtefact(await repository.treeOf(tip)))) !== null;
  return [
    ...timed,
    await suiteLine(subject, lane, base, result),
    ...others,
    ...(await proofLines(lane, base, result, hasCoverage)).map((line) => ({
      ...line,
      subject: subjectOf(line.subject),
    })),
  ];
}

function took(durationMs: number): string {
  return `Took ${(durationMs / 1000).toFixed(1)} s.`;
}

function describeFailure({
  line,
  output,
  durationMs,
}: Pick<Execution, 'line' | 'output' | 'durationMs'>): string {
  return `${took(durationMs)}\n$ ${line}\n${failureExcerpt(output, OUTPUT_CHARACTERS)}`;
}

function lineFor(subject: string, run: Execution, fix: string): Diagnosis {
  if (run.passed) return pass(subject, took(run.durationMs));
  const hasStarted = run.exitCode !== 126 && run.exitCode !== 127;
  return (hasStarted ? warning : failure)(subject, `It fails with no change. ${describeFailure(run)}`, fix);
}

async function suiteLine(
  subject: string,
  lane: Lane,
  { repository, tip }: Fetched,
  base: BaseResult,
): Promise<Diagnosis> {
  const { tests, durationMs } = base.run;
  const failed = failuresIn(base.run);
  const skipped = tests.filter(({ result }) => result === 'skipped').length;
  const seen =
    tests.length === 0
      ? 'It reported no test by name.'
      : `Saw ${countOf(tests.length, 'test')}: ${tests.length - failed.length - skipped} passed, ${failed.length} failed, ${skipped} skipped.`;
  if (base.state === 'sound') return pass(subject, `${took(durationMs)} ${seen}`);
  const objection = await objectionToBase(repository, tip, lane, base);
  const fix = `Fix them on ${lane.base}.`;
  return objection === null
    ? warning(
        subject,
        `${took(durationMs)} ${seen} Work goes on past these known failures:\n${failed.join('\n')}`,
        fix,
      )
    : warning(
        subject,
        `${seen} Tickets will wait for ${lane.base}, since ${objection}. ${describeFailure(base.run)}`,
        fix,
      );
}

/** Which of the checks that run tests this lane gets. */
async function proofLines(
  lane: Lane,
  { repository, tip }: Fetched,
  { run }: BaseResult,
  hasCoverage: boolean,
): Promise<Diagnosis[]> {
  const project = await projectAt(repository, tip, lane);
  const isNamed = run.tests.length > 0;
  const [file = ''] = run.tests.flatMap((test) => test.file ?? []);
  const runsSome =
    lane.commands.testSome !== undefined ||
    (choiceOf(run, [file], lane) !== null &&
      !runnersFor(project, lane).some(({ cannotChoose }) => cannotChoose));
  const scope = runsSome ? "only the change's test files" : 'the whole suite';
  const canMutate = project.paths.some(languageOf);
  const toleratesFailures =
    isNamed &&
    lane.knownFailures === 'tolerate' &&
    (await runsToItsEnd(lane.commands.test, lane.env, project));
  const lines = [
    isNamed
      ? 'Old tests: each must still run, and pass as it was written.'
      : 'Old tests: run as they were written, by exit code only. A missing one may go unnoticed.',
    `Red, then green: ${isNamed ? 'by test' : 'by exit code only'}, running ${scope}.`,
    `Mutants: ${lane.mutants === 0 ? 'none, since the lane has `mutants: 0`' : canMutate ? `up to ${lane.mutants}, each running ${scope}` : 'none, since no file is in a language that is known'}.`,
    `Criteria proved by named tests: ${isNamed ? 'yes' : 'no'}.`,
    `Coverage of the changed lines: ${hasCoverage ? 'yes' : lane.commands.coverage === undefined ? 'only if `test` writes a report' : 'no, since no report was found'}.`,
    `Known failures on the base: ${toleratesFailures ? 'tolerated' : 'waited for'}.`,
  ];
  const detail = lines.join('\n');
  return [
    isNamed
      ? pass('checks', detail)
      : warning(
          'checks',
          detail,
          "Unless the suite is empty, have it write JUnit XML, and name the files in the lane's testReport.",
        ),
  ];
}
