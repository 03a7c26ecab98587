import { posix } from 'node:path';
import { digest } from '../../basics/digest.ts';
import { Blocked } from '../../basics/errors.ts';
import { failureExcerpt } from '../../basics/failure-excerpt.ts';
import { isManifest } from '../../basics/file-kinds.ts';
import type { Workspace } from '../change.ts';
import { Executor, type CommandDeps, type Execution } from './executor.ts';

export class SetupFailed extends Error {
  readonly execution: Execution;

  constructor(execution: Execution) {
    super(
      `The lane's setup command failed: \`${execution.line}\`\n\n${failureExcerpt(execution.output, 2000)}`,
    );
    this.execution = execution;
  }
}

/** Checks the commit out, with its dependencies installed. Throws `SetupFailed`. */
export async function setUp(
  deps: CommandDeps,
  workspace: Workspace,
  commit: string,
  keeping: string[] = [],
): Promise<void> {
  const { repository, worktree } = workspace;
  const { commands, env, reuseSetup, directory = '.' } = deps.lane;
  await worktree.checkout(commit, keeping);
  const { install, gaps } = await worktree.state();
  const fatal = gaps.find(({ isFatal }) => isFatal);
  if (fatal) throw new Blocked(fatal.text);
  if (commands.setup === undefined) return;

  const named = new Set(commands.setup.split(/[\s;&|'"]+/).map((word) => posix.join(directory, word)));
  const files = await repository.files(commit);
  const inputs = (await repository.paths(commit))
    .filter((path) => isManifest(path) || named.has(path))
    .map((path) => [path, files.get(path)]);
  const place = await deps.shell.placeOf(worktree.path);
  // An install records its path, and leaves some of itself in the home. A sandbox changes both.
  const id = digest([commands.setup, env, directory, inputs, deps.config.sandbox, posix.dirname(place)]);
  if (
    install?.id === id &&
    (install.boundTo === null || install.boundTo === (await repository.treeOf(commit)))
  )
    return;

  // Starts from the commit's files alone, so that no earlier command's output is taken for a dependency.
  await worktree.lend('command');
  await worktree.checkout(commit);
  if (reuseSetup && (await worktree.borrowInstall(id))) return worktree.keepLeftovers(id);
  const execution = await new Executor(deps).run(workspace, { name: 'setup', commit });
  if (!execution.passed) throw new SetupFailed(execution);
  await worktree.keepLeftovers(id);
  // Shared only before the writer could have edited the files that setup runs.
  if (reuseSetup && commit === workspace.cutFrom) await worktree.shareInstall([worktree.path, place]);
}

/** The failed run of `setup`, or null. */
export async function failureToSetUp(...args: Parameters<typeof setUp>): Promise<Execution | null> {
  try {
    await setUp(...args);
    return null;
  } catch (error) {
    if (error instanceof SetupFailed) return error.execution;
    throw error;
  }
}
