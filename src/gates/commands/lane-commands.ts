import { digest } from '../../basics/digest.ts';
import { ServiceError } from '../../basics/errors.ts';
import { isManifest } from '../../basics/file-kinds.ts';
import { excerpt } from '../../basics/markdown.ts';
import type { Lane } from '../../config/schema.ts';
import { fullDiskMessage, type ShellResult } from '../../ports/shell.ts';
import type { Document } from '../../ports/tracker.ts';
import { redactOutput } from '../../redaction/redact-outside.ts';
import type { Finding } from '../../run/finding.ts';
import type { Evidence } from '../../run/run.ts';
import { laneIn, type Context } from '../../steps/support/context.ts';
import type { Workspace } from '../../steps/support/subject.ts';
import { waitsForRoom } from './full-disk.ts';

export type CommandName = keyof Lane['commands'];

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

export function laneEnvironment(context: Context): Record<string, string> {
  return {
    ...laneIn(context).env,
    LANEKEEPER_SLOT: String(context.slot),
    LANEKEEPER_TICKET: context.run.key,
  };
}

/** Checks the commit out, with its dependencies installed. A failure is a fault, which uses no attempt. */
export async function setUp(context: Context, workspace: Workspace, commit: string): Promise<void> {
  const { repository, worktree } = workspace;
  const { commands, env, reuseSetup } = laneIn(context);
  const line = commands.setup;
  await worktree.checkout(commit);
  if (line === undefined) return;
  const manifests = [...(await repository.files(commit))].filter(([path]) => isManifest(path));
  const setupId = digest([line, env, manifests]);
  if ((await worktree.readiness()).setupId === setupId) return;

  // Starts from the commit's files alone, so that no earlier command's output is taken for a dependency.
  await worktree.lend();
  await worktree.checkout(commit);
  if (reuseSetup && (await worktree.borrowInstall(setupId))) return worktree.keepLeftovers(setupId);
  const { passed, line: shown, output } = await execute(context, workspace, { name: 'setup', line, commit });
  if (!passed) throw new Error(`The lane's setup command failed: \`${shown}\`\n\n${excerpt(output, 2000)}`);
  await worktree.keepLeftovers(setupId);
  // Only before the writer has had a hand in the files that setup runs.
  if (reuseSetup && commit === context.run.work?.cutFrom) await worktree.shareInstall();
}

/** Runs the named commands that the lane has, in order, until one fails. A pass on the same tree is reused. */
export async function runCommands(
  context: Context,
  workspace: Workspace,
  commit: string,
  names: CommandName[],
): Promise<Evidence[]> {
  const { store, run, lease } = context;
  const lane = laneIn(context);
  const tree = await workspace.repository.treeOf(commit);
  const evidence: Evidence[] = [];
  for (const gate of names) {
    const line = lane.commands[gate];
    if (line === undefined) continue;
    const id = digest([tree, line, lane.env]);
    const known = await store.pass(run.id, id);
    if (known) {
      const shown = await redactedIn(context, workspace, commit, line);
      evidence.push({
        gate,
        line: shown,
        tree,
        result: known.flaky ? 'flaky' : 'passed',
        output: known.output,
      });
      continue;
    }
    await setUp(context, workspace, commit);
    const first = await runBuilt(context, workspace, commit, gate);
    const last =
      first.passed || first.name !== 'test' ? first : await runBuilt(context, workspace, commit, gate);
    const result = last.passed ? (first.passed ? 'passed' : 'flaky') : 'failed';
    evidence.push({ gate: last.name, line: last.line, tree, result, output: last.output });
    if (!last.passed) break;
    await store.commit(lease, { pass: { id, flaky: result === 'flaky', output: last.output } });
  }
  return evidence;
}

export interface Execution {
  name: CommandName;
  line: string;
  passed: boolean;
  output: string;
}

/** Runs one command on what is checked out, after the build if that has not run there. A failed build is the result. */
export async function runBuilt(
  context: Context,
  workspace: Workspace,
  commit: string,
  name: CommandName,
): Promise<Execution> {
  const { commands } = laneIn(context);
  if (commands.build !== undefined && (name === 'build' || !(await workspace.worktree.readiness()).built)) {
    const build = await execute(context, workspace, { name: 'build', line: commands.build, commit });
    if (build.passed) await workspace.worktree.markBuilt();
    if (name === 'build' || !build.passed) return build;
  }
  return execute(context, workspace, { name, line: commands[name] ?? '', commit });
}

async function execute(
  context: Context,
  workspace: Workspace,
  { name, line, commit }: { name: CommandName; line: string; commit: string },
): Promise<Execution> {
  const { shell, config, signal, store, lease, clock } = context;
  const { repository, worktree } = workspace;
  const lane = laneIn(context);
  const reportPaths = coverageReportsOf(lane);
  const measures = name === 'coverage' || (name === 'test' && lane.commands.coverage === undefined);
  const takeReport = async (): Promise<string | undefined> =>
    measures
      ? (await Promise.all(reportPaths.map((path) => worktree.take(path)))).find((text) => text !== null)
      : undefined;

  await worktree.lend();
  // A report that was there before the command ran proves nothing.
  await takeReport();
  const request = {
    line,
    worktree: worktree.path,
    env: laneEnvironment(context),
    timeoutMs: config.limits.commandTimeout,
    network: lane.network || name === 'setup',
    readable: worktree.readable,
  };
  const result = await shell.run(request, signal);
  const { fullDisk } = result;
  const waits = fullDisk ? await waitsForRoom(context, { name, commit }, fullDisk) : false;
  const report = waits ? undefined : await takeReport();
  // What the command half wrote is of no use, and may be what keeps the disk full.
  await (waits ? worktree.remove() : worktree.tidy());

  const passed = result.exitCode === 0 && !result.timedOut;
  const output = await redactedIn(context, workspace, commit, describe(result, config.limits.commandTimeout));
  const shown = await redactedIn(context, workspace, commit, line);
  const at = clock.now();
  const artefact = `${name}-${commit.slice(0, 8)}-${at}.log`;
  const artefacts: Document[] = [{ name: artefact, text: output }];
  if (report !== undefined)
    artefacts.push({ name: coverageArtefact(await repository.treeOf(commit)), text: report });
  const summary = `${name} ${passed ? 'passed' : waits ? 'ran out of disk space' : 'failed'} on ${commit.slice(0, 8)} in ${(result.durationMs / 1000).toFixed(1)} s: ${shown}`;
  const data = {
    command: name,
    passed,
    exitCode: result.exitCode,
    durationMs: result.durationMs,
    artefact,
    ...(waits && { commit, fullDisk }),
  };
  await store.commit(lease, { events: [{ at, kind: 'command', summary, data }], artefacts });
  if (waits)
    throw new ServiceError(
      'store',
      'transient',
      `The ${name} command failed. ${fullDiskMessage(worktree.path)}`,
    );
  return { name, line: shown, passed, output: excerpt(output, EVIDENCE_CHARACTERS) };
}

/** A run without the change names the files that it lacks, so the work's own files count too. */
async function redactedIn(
  { run, redact }: Context,
  { repository }: Workspace,
  commit: string,
  text: string,
): Promise<string> {
  const trees = await Promise.all([commit, run.work?.head ?? commit].map((id) => repository.files(id)));
  return redactOutput(
    text,
    redact,
    run.keys,
    trees.flatMap((files) => [...files.keys()]),
  );
}

function describe({ output, timedOut }: ShellResult, timeoutMs: number): string {
  return timedOut ? `${output}\nTimed out after ${timeoutMs / 1000} s (limits.commandTimeout).` : output;
}

export function failureIn(evidence: Evidence[]): Evidence | undefined {
  return evidence.find(({ result }) => result === 'failed');
}

export function findingFor({ gate, line, output }: Evidence): Finding {
  return { source: gate, severity: 'blocking', text: `The ${gate} command failed: \`${line}\``, output };
}

/** Newer evidence replaces older evidence of the same gate. */
export function withEvidence(known: Evidence[], added: Evidence[]): Evidence[] {
  return [...known.filter(({ gate }) => !added.some((other) => other.gate === gate)), ...added];
}
