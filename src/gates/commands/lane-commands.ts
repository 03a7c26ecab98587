import { digest } from '../../basics/digest.ts';
import { parseJson } from '../../basics/json.ts';
import type { Lane } from '../../config/schema.ts';
import type { Evidence } from '../../run/parts/review.ts';
import type { Workspace } from '../change.ts';
import { runnersFor } from '../runners/table.ts';
import { checkBase } from './base-check.ts';
import type { BaseResult } from './base-result.ts';
import { EDITORS, keepEdits } from './command-edits.ts';
import { Executor, type CommandDeps, type CommandName, type Execution, type Order } from './executor.ts';
import { failsOnlyAsKnown, failuresIn, objectionToBase, objectionToKnown } from './known-failures.ts';
import { failureToSetUp, setUp } from './setup.ts';
import { TestRun } from './test-run.ts';

/** A base failure older than this is checked again before anything is blamed on it. */
const FAILED_BASE_STANDS_MS = 10 * 60_000;

const TAKEN =
  /EADDRINUSE|address already in use|port .*already (allocated|in use)|BindException|database is locked/i;

/** A run of the tests on a tree that is only there to be tried, where a failure is a finding and no fault. */
export interface Trial extends Pick<Order, 'commit' | 'choice' | 'timeoutMs'> {
  label: string;
  /** The commit whose dependencies it needs. */
  dependenciesOf: string;
  /** A second run of the same is not answered from the first. */
  isRepeat?: boolean;
  /** It is meant to fail, so it is tried again alone only if it says that a port or a database was taken. */
  shouldFail?: boolean;
}

function resultsArtefact(
  tree: string,
  { commands, env, testReport, directory }: Lane,
  trial?: Trial,
): string {
  const some = trial?.choice ? [trial.choice.chosen, commands.testSome] : null;
  const inputs = [tree, commands.build, commands.test, env, testReport, some, trial?.isRepeat ?? false];
  return `tests-${digest([...inputs, ...(directory ? [directory] : [])])}.json`;
}

/** Runs a lane's commands for one ticket, and keeps what they gave. */
export class LaneCommands {
  readonly #deps: CommandDeps;
  readonly #executor: Executor;

  constructor(deps: CommandDeps) {
    this.#deps = deps;
    this.#executor = new Executor(deps);
  }

  environment(workspace: Workspace, commit: string): Promise<Record<string, string>> {
    return this.#executor.environment(workspace, commit);
  }

  /** Checks the commit out, with its dependencies installed. A failure is a fault, which uses no attempt. */
  setUp(workspace: Workspace, commit: string): Promise<void> {
    return setUp(this.#deps, workspace, commit);
  }

  checkBase(workspace: Workspace, commit: string): Promise<BaseResult> {
    return checkBase(this.#deps, workspace, commit);
  }

  /** Whether the suite fails on that base, with more than known failures. */
  async failsOnBase(workspace: Workspace, commit: string): Promise<boolean> {
    const fails = async (base: BaseResult): Promise<boolean> =>
      base.state === 'broken' ||
      (base.state === 'red' &&
        (await objectionToBase(workspace.repository, commit, this.#deps.lane, base)) !== null);
    return (
      (await fails(await this.checkBase(workspace, commit))) &&
      fails(await checkBase(this.#deps, workspace, commit, FAILED_BASE_STANDS_MS))
    );
  }

  /** The suite's run on a base commit, which `resultsOn` then knows too. */
  async runOnBase(workspace: Workspace, commit: string): Promise<TestRun> {
    const tree = await workspace.repository.treeOf(commit);
    const known = await this.resultsOn(tree);
    if (known) return known;
    const base = await this.checkBase(workspace, commit);
    const { run } =
      base.state === 'broken' ? await checkBase(this.#deps, workspace, commit, FAILED_BASE_STANDS_MS) : base;
    await this.#deps.journal.add({
      artefacts: [{ name: resultsArtefact(tree, this.#deps.lane), text: JSON.stringify(run) }],
    });
    return run;
  }

  /**
   * Runs the named commands that the lane has, in order, until one fails. A pass on the same tree is reused. One that
   * edits an `editable` file has not passed, and its edits are kept for `editsOn`.
   */
  async run(
    workspace: Workspace,
    commit: string,
    names: CommandName[],
    editable: string[] = [],
  ): Promise<Evidence[]> {
    const evidence: Evidence[] = [];
    for (const name of names.filter((one) => this.#deps.lane.commands[one] !== undefined)) {
      evidence.push(await this.#runOne(workspace, { name, commit }, editable));
      if (evidence.at(-1)?.result === 'failed') break;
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
    const tree = await workspace.repository.treeOf(trial.commit);
    const known = await this.resultsOn(tree, trial);
    if (known) return known;
    const attempt = (isAlone: boolean): Promise<Execution> =>
      this.#executor.runBuilt(workspace, { ...trial, name: 'test', isAlone });
    const first = (await this.#failureToPrepare(workspace, trial)) ?? (await attempt(false));
    const isDoubtful = !first.passed && first.wasShared && (!trial.shouldFail || TAKEN.test(first.output));
    const run = isDoubtful ? await attempt(true) : first;
    await journal.add({
      artefacts: [{ name: resultsArtefact(tree, lane, trial), text: JSON.stringify(run) }],
    });
    return run;
  }

  async #failureToPrepare(
    workspace: Workspace,
    { commit, dependenciesOf }: Trial,
  ): Promise<Execution | null> {
    const { lane } = this.#deps;
    const { repository, worktree } = workspace;
    const paths = await repository.paths(commit);
    const keeping = runnersFor({ paths }, lane).flatMap(({ keeps }) => keeps ?? []);
    const holdsCode = async (): Promise<boolean> =>
      typeof (await worktree.state()).install?.boundTo === 'string';
    if (lane.commands.setup !== undefined && !(await holdsCode()))
      await setUp(this.#deps, workspace, dependenciesOf, keeping);
    if (await holdsCode()) return failureToSetUp(this.#deps, workspace, commit, keeping);
    await worktree.checkout(commit, keeping);
    return null;
  }

  async #runOne(workspace: Workspace, order: Order, editable: string[]): Promise<Evidence> {
    const { journal, lane } = this.#deps;
    const { name, commit } = order;
    const { repository } = workspace;
    const tree = await repository.treeOf(commit);
    const line = lane.commands[name] ?? '';
    const id = digest([tree, line, lane.env, ...(lane.directory ? [lane.directory] : [])]);
    const earlier = await journal.pass(id);
    if (earlier) {
      const shown = (await this.#executor.redactor(workspace, commit))(line);
      const run = name === 'test' || name === 'coverage' ? await this.resultsOn(tree) : null;
      const result = earlier.flaky ? 'flaky' : 'passed';
      return { gate: name, line: shown, tree, result, output: earlier.output, ...knownIn(run) };
    }

    const attempt = async (isAlone: boolean): Promise<Execution & { isAccepted: boolean }> => {
      await this.setUp(workspace, commit);
      const run = await this.#executor.runBuilt(workspace, { ...order, isAlone });
      return { ...run, isAccepted: run.passed || (await this.#failsOnlyAsKnown(workspace, commit, run)) };
    };
    const first = await attempt(false);
    const last =
      !first.isAccepted && (first.name === 'test' || (first.wasShared && first.edited === null))
        ? await attempt(true)
        : first;
    const evidence = { gate: last.name, line: last.line, tree, output: last.output };
    const patch = await keepEdits({ history: repository, journal }, commit, last, editable);
    if (patch !== null) {
      const redact = await this.#executor.redactor(workspace, commit);
      return { ...evidence, result: 'failed', edits: true, output: redact(patch) };
    }
    if (!last.isAccepted) return { ...evidence, result: 'failed' };

    const artefacts =
      name === 'test' ? [{ name: resultsArtefact(tree, lane), text: JSON.stringify(last) }] : [];
    // Do not cache this pass: a later caller that knows the change's files must see the edits.
    const isFinal = last.edited === null || editable.length > 0 || !EDITORS.includes(name);
    await journal.add({
      ...(isFinal && { pass: { id, flaky: !first.isAccepted, output: last.output } }),
      artefacts,
    });
    return { ...evidence, result: first.isAccepted ? 'passed' : 'flaky', ...knownIn(last) };
  }

  async #failsOnlyAsKnown(workspace: Workspace, commit: string, run: Execution): Promise<boolean> {
    const { lane } = this.#deps;
    const { repository: history, cutFrom } = workspace;
    if (
      (await objectionToKnown({ history, commit, lane, line: lane.commands[run.name] ?? '', run })) !== null
    )
      return false;
    const base = await this.checkBase(workspace, cutFrom);
    return failsOnlyAsKnown(run, base) && (await objectionToBase(history, cutFrom, lane, base)) === null;
  }
}

function knownIn(run: TestRun | null): Pick<Evidence, 'knownFailures'> {
  return run && !run.passed ? { knownFailures: failuresIn(run) } : {};
}
