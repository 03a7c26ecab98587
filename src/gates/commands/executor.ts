import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Agents } from '../../agents/agent-call.ts';
import { ServiceError } from '../../basics/errors.ts';
import { failureExcerpt } from '../../basics/failure-excerpt.ts';
import { describeRefusals } from '../../basics/hosts.ts';
import { excerpt } from '../../basics/markdown.ts';
import { allowListOf } from '../../config/egress.ts';
import type { Lane } from '../../config/schema.ts';
import type { BaseResults } from '../../ports/base-results.ts';
import { fullDiskMessage, type Shell, type ShellRequest, type ShellResult } from '../../ports/shell.ts';
import { redactOutput } from '../../redaction/redact-outside.ts';
import type { Run } from '../../run/run.ts';
import type { Document } from '../../run/ticket.ts';
import type { Workspace } from '../change.ts';
import type { Choice } from '../runners/runner.ts';
import { waitsForRoom } from './full-disk.ts';
import { reportingFor, type TestRun } from './test-run.ts';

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

const DOING: Record<CommandName, string> = {
  setup: 'installing',
  format: 'formatting',
  build: 'building',
  lint: 'linting',
  test: 'testing',
  coverage: 'measuring coverage',
  scan: 'scanning',
  interface: 'driving the application',
};

export function coverageReportsOf({ coverageReport, directory = '.' }: Lane): string[] {
  const paths = coverageReport === undefined ? USUAL_COVERAGE_REPORTS : [coverageReport];
  return [...new Set([...paths.map((path) => posix.join(directory, path)), ...paths])];
}

export function coverageArtefact(tree: string): string {
  return `coverage-${tree}`;
}

export interface CommandDeps extends Pick<
  Agents,
  'config' | 'lane' | 'journal' | 'redact' | 'clock' | 'signal'
> {
  shell: Shell;
  bases: BaseResults;
  ticket: Pick<Run, 'key' | 'keys'>;
  slot: number;
}

/** One command, on the commit that is checked out. */
export interface Order {
  name: CommandName;
  commit: string;
  /** For the log, such as `without the change`. A run that has one measures no coverage. */
  label?: string | undefined;
  choice?: Choice | null | undefined;
  /** For the tests, and not the build. `limits.commandTimeout` still holds. */
  timeoutMs?: number | undefined;
  isAlone?: boolean;
}

export interface Execution extends TestRun, Pick<ShellResult, 'exitCode' | 'wasShared'> {
  name: CommandName;
  /** The tree with its edits to committed files, which have been undone. Null when it made none. */
  edited: string | null;
}

/** Runs one of a lane's commands, and logs it. */
export class Executor {
  readonly #deps: CommandDeps;

  constructor(deps: CommandDeps) {
    this.#deps = deps;
  }

  async environment({ repository, base }: Workspace, commit: string): Promise<Record<string, string>> {
    const { lane, slot, ticket } = this.#deps;
    return {
      ...lane.env,
      LANEKEEPER_SLOT: String(slot),
      LANEKEEPER_TICKET: ticket.key,
      LANEKEEPER_BASE: (await repository.mergeBase(commit, base)) ?? base,
    };
  }

  /** After the build, if that has not run there. A failed build is the result. */
  async runBuilt(workspace: Workspace, order: Order): Promise<Execution> {
    const { worktree } = workspace;
    const needsBuild = this.#deps.lane.commands.build !== undefined && order.name !== 'format';
    if (needsBuild && (order.name === 'build' || !(await worktree.state()).built)) {
      const build = await this.run(workspace, { ...order, name: 'build' });
      if (build.passed) await worktree.markBuilt();
      if (order.name === 'build' || !build.passed) return build;
    }
    return this.run(workspace, order);
  }

  async run(workspace: Workspace, order: Order): Promise<Execution> {
    const { shell, config, signal, journal, clock, lane, ticket } = this.#deps;
    const { repository, worktree } = workspace;
    const { name, commit, label, choice = null } = order;
    const whole = lane.commands[name] ?? '';

    const measures =
      name === 'coverage' || (name === 'test' && lane.commands.coverage === undefined && !label);
    const takeReport = async (): Promise<string | undefined> =>
      measures
        ? (await Promise.all(coverageReportsOf(lane).map((path) => worktree.take(path)))).find(
            (text) => text !== null,
          )
        : undefined;

    await worktree.lend('command');
    // A report that was there before the command ran proves nothing.
    await takeReport();
    const reporting =
      name === 'test' || name === 'coverage'
        ? await reportingFor(workspace, lane, {
            commit,
            whole,
            choice,
            root: await shell.placeOf(worktree.path),
          })
        : null;
    const timeoutMs = Math.min((reporting && order.timeoutMs) ?? Infinity, config.limits.commandTimeout);
    const request: ShellRequest = {
      line: reporting?.script ?? whole,
      worktree: worktree.path,
      directory: lane.directory,
      turn: name === 'setup' || name === 'format' ? undefined : order.isAlone ? 'alone' : 'shared',
      activity: { key: ticket.key, what: `${DOING[name]}${label ? ` (${label})` : ''}` },
      env: await this.environment(workspace, commit),
      timeoutMs,
      network: lane.network || name === 'setup',
      allow: allowListOf(config, lane),
      readable: worktree.readable,
      writable: reporting ? [reporting.folder] : [],
    };
    const result = await shell.run(request, signal);
    const { fullDisk, exitCode, timedOut, durationMs, wasShared } = result;
    const waits = fullDisk ? await waitsForRoom(journal, { name, commit }, fullDisk) : false;
    const report = waits ? undefined : await takeReport();
    const redact = await this.redactor(workspace, commit);
    const tests = waits ? [] : ((await reporting?.collect(redact)) ?? []);
    // What the command half wrote is of no use, and may be what keeps the disk full.
    if (waits) await worktree.remove();
    const edited = waits ? null : await worktree.tidy();

    const passed = exitCode === 0 && !timedOut;
    const refused = result.refused.map((host) => redact(host));
    const printed = stripVTControlCharacters(reporting?.readable(result.output) ?? result.output);
    const limit =
      timeoutMs === config.limits.commandTimeout
        ? 'limits.commandTimeout'
        : 'far longer than with the change';
    const output = redact(
      [
        printed,
        ...(passed ? [] : (await worktree.state()).gaps.map(({ text }) => text)),
        ...(passed || refused.length === 0 ? [] : [describeRefusals(refused)]),
        ...(timedOut ? [`Timed out after ${timeoutMs / 1000} s (${limit}).`] : []),
      ].join('\n'),
    );
    const line = redact(reporting?.line ?? whole);
    const artefact = `${name}-${commit.slice(0, 8)}-${clock.now()}.log`;
    const artefacts: Document[] = [{ name: artefact, text: output }];
    if (report !== undefined)
      artefacts.push({ name: coverageArtefact(await repository.treeOf(commit)), text: report });
    const summary = `${name} ${passed ? 'passed' : waits ? 'ran out of disk space' : 'failed'} on ${commit.slice(0, 8)}${label ? ` (${label})` : ''} in ${(durationMs / 1000).toFixed(1)} s: ${line}`;
    const data = {
      command: name,
      passed,
      exitCode,
      durationMs,
      artefact,
      ...(label && { trial: label }),
      ...(choice && { files: choice.chosen.length }),
      ...(waits && { commit, fullDisk }),
      ...(refused.length > 0 && { refused }),
    };
    await journal.add({ events: [{ kind: 'command', summary, data }], artefacts });
    if (waits)
      throw new ServiceError(
        'store',
        'transient',
        `The ${name} command failed. ${fullDiskMessage(worktree.path)}`,
      );
    return {
      name,
      line,
      passed,
      exitCode,
      timedOut,
      isCutShort: !passed && (reporting?.isCutShort(printed) ?? false),
      durationMs,
      wasShared,
      edited,
      tests,
      output: (passed ? excerpt : failureExcerpt)(output, EVIDENCE_CHARACTERS),
    };
  }

  /** A run without the change names the files that it lacks, so the work's own files count too. */
  async redactor({ repository, head }: Workspace, commit: string): Promise<(text: string) => string> {
    const { redact, ticket } = this.#deps;
    const [own, ofWork] = await Promise.all([repository.paths(commit), repository.paths(head)]);
    const paths = own === ofWork ? own : own.concat(ofWork);
    return (text) => redactOutput(text, redact, ticket.keys, paths);
  }
}
