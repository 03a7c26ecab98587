import { stripVTControlCharacters } from 'node:util';
import type { Agents } from '../../agents/agent-call.ts';
import { digest } from '../../basics/digest.ts';
import { ServiceError } from '../../basics/errors.ts';
import { failureExcerpt } from '../../basics/failure-excerpt.ts';
import { isManifest } from '../../basics/file-kinds.ts';
import { parseJson } from '../../basics/json.ts';
import { excerpt } from '../../basics/markdown.ts';
import type { Lane } from '../../config/schema.ts';
import { fullDiskMessage, type Shell, type ShellResult } from '../../ports/shell.ts';
import { redactOutput } from '../../redaction/redact-outside.ts';
import type { Evidence } from '../../run/parts/review.ts';
import type { Run } from '../../run/run.ts';
import type { Document } from '../../run/ticket.ts';
import type { Workspace } from '../change.ts';
import type { Choice } from '../runners/runner.ts';
import { runnersFor } from '../runners/table.ts';
import { waitsForRoom } from './full-disk.ts';
import { reportingFor, TestRun } from './test-run.ts';

export type CommandName = Exclude<keyof Lane['commands'], 'testSome'>;

const EVIDENCE_CHARACTERS = 12_000;

const USUAL_COVERAGE_REPORTS = [
  'coverage/lcov.info',
  'lcov.info',
  'coverage.lcov',
  'coverage.xml',
  'coverage/cobertura-coverage.xml',
  'cobertura.xml',
];

export function coverageReportsOf({ coverageReport }: Lane): string[] {
  return coverageReport === undefined ? USUAL_COVERAGE_REPORTS : [coverageReport];
}

export function coverageArtefact(tree: string): string {
  return `coverage-${tree}`;
}

interface Execution extends TestRun {
  name: CommandName;
}

/** A run of the tests on a tree that is only there to be tried, where a failure is a finding and no fault. */
export interface Trial {
  /** For the log, such as `without the change`. */
  label: string;
  commit: string;
  /** The commit whose dependencies it needs. */
  dependenciesOf: string;
  choice?: Choice | null;
  /** For the tests, and not the build. `limits.commandTimeout` still holds. */
  timeoutMs?: number;
  /** A second run of the same is not answered from the first. */
  isRepeat?: boolean;
}

function resultsArtefact(tree: string, { commands, env, testReport }: Lane, trial?: Trial): string {
  const some = trial?.choice ? [trial.choice.chosen, commands.testSome] : null;
  return `tests-${digest([tree, commands.build, commands.test, env, testReport, some, trial?.isRepeat ?? false])}.json`;
}

interface Deps extends Pick<Agents, 'config' | 'lane' | 'journal' | 'redact' | 'clock' | 'signal'> {
  shell: Shell;
  ticket: Pick<Run, 'key' | 'keys'>;
  slot: number;
}

/** Runs a lane's commands for one ticket, and logs each run. */
export class LaneCommands {
  readonly #deps: Deps;

  constructor(deps: Deps) {
    this.#deps = deps;
  }

  environment(): Record<string, string> {
    const { lane, slot, ticket } = this.#deps;
    return { ...lane.env, LANEKEEPER_SLOT: String(slot), LANEKEEPER_TICKET: ticket.key };
  }

  /** Checks the commit out, with its dependencies installed. A failure is a fault, which uses no attempt. */
  async setUp(workspace: Workspace, commit: string, keeping: string[] = []): Promise<void> {
    const { repository, worktree } = workspace;
    const { commands, env, reuseSetup } = this.#deps.lane;
    const line = commands.setup;
    await worktree.checkout(commit, keeping);
    if (line === undefined) return;
    const manifests = [...(await repository.files(commit))].filter(([path]) => isManifest(path));
    const setupId = digest([line, env, manifests]);
    if ((await worktree.readiness()).setupId === setupId) return;

    // Starts from the commit's files alone, so that no earlier command's output is taken for a dependency.
    await worktree.lend();
    await worktree.checkout(commit);
    if (reuseSetup && (await worktree.borrowInstall(setupId))) return worktree.keepLeftovers(setupId);
    const { passed, line: shown, output } = await this.#execute(workspace, { name: 'setup', line, commit });
    if (!passed)
      throw new Error(`The lane's setup command failed: \`${shown}\`\n\n${failureExcerpt(output, 2000)}`);
    await worktree.keepLeftovers(setupId);
    // Only before the writer has had a hand in the files that setup runs.
    if (reuseSetup && commit === workspace.cutFrom) await worktree.shareInstall();
  }

  /** Runs the named commands that the lane has, in order, until one fails. A pass on the same tree is reused. */
  async run(workspace: Workspace, commit: string, names: CommandName[]): Promise<Evidence[]> {
    const { journal, lane } = this.#deps;
    const tree = await workspace.repository.treeOf(commit);
    const evidence: Evidence[] = [];
    for (const gate of names) {
      const line = lane.commands[gate];
      if (line === undefined) continue;
      const id = digest([tree, line, lane.env]);
      const known = await journal.pass(id);
      if (known) {
        const shown = (await this.#redactor(workspace, commit))(line);
        evidence.push({
          gate,
          line: shown,
          tree,
          result: known.flaky ? 'flaky' : 'passed',
          output: known.output,
        });
        continue;
      }
      await this.setUp(workspace, commit);
      const first = await this.#runBuilt(workspace, commit, gate);
      const last =
        first.passed || first.name !== 'test' ? first : await this.#runBuilt(workspace, commit, gate);
      const result = last.passed ? (first.passed ? 'passed' : 'flaky') : 'failed';
      evidence.push({ gate: last.name, line: last.line, tree, result, output: last.output });
      if (!last.passed) break;
      const artefacts =
        gate === 'test' ? [{ name: resultsArtefact(tree, lane), text: JSON.stringify(last) }] : [];
      await journal.add({ pass: { id, flaky: result === 'flaky', output: last.output }, artefacts });
    }
    return evidence;
  }

  /** What an earlier run of the whole test command found on that tree, if it is known. */
  async resultsOn(tree: string, trial?: Trial): Promise<TestRun | null> {
    const { journal, lane } = this.#deps;
    return parseJson(TestRun, (await journal.artefact(resultsArtefact(tree, lane, trial))) ?? '') ?? null;
  }

  /** Its result is kept, and reused for the same tree. */
  async try(workspace: Workspace, trial: Trial): Promise<TestRun> {
    const { journal, lane } = this.#deps;
    const { repository, worktree } = workspace;
    const tree = await repository.treeOf(trial.commit);
    const known = await this.resultsOn(tree, trial);
    if (known) return known;
    const paths = [...(await repository.files(trial.commit)).keys()];
    const keeping = runnersFor({ paths }, lane).flatMap(({ keeps }) => keeps ?? []);
    if (lane.commands.setup !== undefined) await this.setUp(workspace, trial.dependenciesOf, keeping);
    await worktree.checkout(trial.commit, keeping);
    const run = await this.#runBuilt(workspace, trial.commit, 'test', trial);
    await journal.add({
      artefacts: [{ name: resultsArtefact(tree, lane, trial), text: JSON.stringify(run) }],
    });
    return run;
  }

  /** Runs one command on what is checked out, after the build if that has not run there. A failed build is the result. */
  async #runBuilt(
    workspace: Workspace,
    commit: string,
    name: CommandName,
    trial?: Trial,
  ): Promise<Execution> {
    const { commands } = this.#deps.lane;
    if (commands.build !== undefined && (name === 'build' || !(await workspace.worktree.readiness()).built)) {
      const build = await this.#execute(workspace, { name: 'build', line: commands.build, commit, trial });
      if (build.passed) await workspace.worktree.markBuilt();
      if (name === 'build' || !build.passed) return build;
    }
    return this.#execute(workspace, { name, line: commands[name] ?? '', commit, trial });
  }

  async #execute(
    workspace: Workspace,
    { name, line, commit, trial }: { name: CommandName; line: string; commit: string; trial?: Trial },
  ): Promise<Execution> {
    const { shell, config, signal, journal, clock, lane } = this.#deps;
    const { repository, worktree } = workspace;

    const reportPaths = coverageReportsOf(lane);
    const measures =
      name === 'coverage' || (name === 'test' && lane.commands.coverage === undefined && !trial);
    const takeReport = async (): Promise<string | undefined> =>
      measures
        ? (await Promise.all(reportPaths.map((path) => worktree.take(path)))).find((text) => text !== null)
        : undefined;

    await worktree.lend();
    // A report that was there before the command ran proves nothing.
    await takeReport();
    const reporting =
      name === 'test' ? await reportingFor(workspace, commit, lane, trial?.choice ?? null) : null;
    const timeoutMs = Math.min((reporting && trial?.timeoutMs) ?? Infinity, config.limits.commandTimeout);
    const request = {
      line: reporting?.script ?? line,
      worktree: worktree.path,
      env: this.environment(),
      timeoutMs,
      network: lane.network || name === 'setup',
      readable: worktree.readable,
      writable: reporting ? [reporting.folder] : [],
    };
    const result = await shell.run(request, signal);
    const { fullDisk } = result;
    const waits = fullDisk ? await waitsForRoom(journal, { name, commit }, fullDisk) : false;
    const report = waits ? undefined : await takeReport();
    const redact = await this.#redactor(workspace, commit);
    const tests = waits ? [] : ((await reporting?.collect(redact)) ?? []);
    // What the command half wrote is of no use, and may be what keeps the disk full.
    await (waits ? worktree.remove() : worktree.tidy());

    const passed = result.exitCode === 0 && !result.timedOut;
    const output = redact(
      describe(
        { ...result, output: stripVTControlCharacters(reporting?.readable(result.output) ?? result.output) },
        timeoutMs,
        config.limits.commandTimeout,
      ),
    );
    const shown = redact(reporting?.line ?? line);
    const artefact = `${name}-${commit.slice(0, 8)}-${clock.now()}.log`;
    const artefacts: Document[] = [{ name: artefact, text: output }];
    if (report !== undefined)
      artefacts.push({ name: coverageArtefact(await repository.treeOf(commit)), text: report });
    const summary = `${name} ${passed ? 'passed' : waits ? 'ran out of disk space' : 'failed'} on ${commit.slice(0, 8)}${trial ? ` (${trial.label})` : ''} in ${(result.durationMs / 1000).toFixed(1)} s: ${shown}`;
    const data = {
      command: name,
      passed,
      exitCode: result.exitCode,
      durationMs: result.durationMs,
      artefact,
      ...(trial && { trial: trial.label }),
      ...(waits && { commit, fullDisk }),
    };
    await journal.add({ events: [{ kind: 'command', summary, data }], artefacts });
    if (waits)
      throw new ServiceError(
        'store',
        'transient',
        `The ${name} command failed. ${fullDiskMessage(worktree.path)}`,
      );
    const { timedOut, durationMs } = result;
    return {
      name,
      line: shown,
      passed,
      timedOut,
      durationMs,
      tests,
      output: (passed ? excerpt : failureExcerpt)(output, EVIDENCE_CHARACTERS),
    };
  }

  /** A run without the change names the files that it lacks, so the work's own files count too. */
  async #redactor({ repository, head }: Workspace, commit: string): Promise<(text: string) => string> {
    const { redact, ticket } = this.#deps;
    const trees = await Promise.all([commit, head].map((id) => repository.files(id)));
    const paths = trees.flatMap((files) => [...files.keys()]);
    return (text) => redactOutput(text, redact, ticket.keys, paths);
  }
}

function describe({ output, timedOut }: ShellResult, timeoutMs: number, configuredMs: number): string {
  const limit = timeoutMs === configuredMs ? 'limits.commandTimeout' : 'far longer than with the change';
  return timedOut ? `${output}\nTimed out after ${timeoutMs / 1000} s (${limit}).` : output;
}
