import { existsSync } from 'node:fs';
import { access, constants, mkdtemp } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { createGit } from '../../adapters/git/git-cli.ts';
import { originOf, RemoteAccess, withoutLogin } from '../../adapters/git/remote.ts';
import type { Host } from '../../adapters/process/host.ts';
import { createShell } from '../../adapters/process/shell.ts';
import { digest } from '../../basics/digest.ts';
import type { LoadedConfig } from '../../config/load.ts';
import type { Lane } from '../../config/schema.ts';
import { projectAt, recognisedIn } from '../../gates/runners/table.ts';
import { checking, failure, pass, warning, type Diagnosis } from '../../ports/diagnosis.ts';
import type { Forge } from '../../ports/forge.ts';
import type { Repositories, Repository, Worktree } from '../../ports/repository.ts';
import type { Redact } from '../../redaction/redact-all.ts';
import { checkClone } from './clone.ts';
import { checkPrograms } from './programs.ts';

const TRIAL_BRANCH = 'lanekeeper/doctor';

export interface CheckTools {
  loaded: LoadedConfig;
  host: Host;
  /** These clone into `trialDir`. */
  repositories: Repositories;
  forge: () => Promise<Forge>;
  credentials: Forge['gitCredentials'];
  trialDir: string;
  signal: AbortSignal;
  redact: Redact;
  /** Whether the lanes' commands are run. */
  run: boolean;
}

export interface Fetched {
  repository: Repository;
  tip: string;
  worktree: Worktree;
}

export async function checkLane(name: string, lane: Lane, tools: CheckTools): Promise<Diagnosis[]> {
  const { host, repositories, trialDir, signal } = tools;
  const reached: { base?: Fetched } = {};
  const reach = await checking(
    `Lane ${name}: repository`,
    `Check lanes.${name}.repo, and that git can sign in there.`,
    async (subject) => {
      const repository = await repositories.open(lane.repo, signal, lane.base);
      const url = withoutLogin(repository.url);
      const tip = (await repository.fetch([lane.base])).get(lane.base);
      if (tip === undefined)
        return failure(
          subject,
          `${url} has no branch ${lane.base}.`,
          `Push that branch, or set lanes.${name}.base.`,
        );
      const worktree = repository.worktree(digest(name), TRIAL_BRANCH);
      await worktree.checkout(tip);
      if (!existsSync(join(worktree.path, lane.directory ?? '.')))
        return failure(
          subject,
          `${lane.base} has no folder ${lane.directory}.`,
          `Correct lanes.${name}.directory.`,
        );
      reached.base = { repository, tip, worktree };
      const gaps = (await worktree.state()).gaps.map(({ text, isFatal }) =>
        isFatal
          ? failure(subject, text, 'Install git-lfs.')
          : warning(
              subject,
              text,
              "If the lane's commands need it, check its URL on the base branch, and that git can sign in there.",
            ),
      );
      return [pass(subject, `${url} has ${lane.base} at ${tip.slice(0, 8)}.`), ...gaps];
    },
  );

  const { base } = reached;
  const place = base
    ? { worktree: base.worktree.path, readable: base.worktree.readable, directory: lane.directory }
    : { worktree: await mkdtemp(join(trialDir, 'empty-')), readable: [] };
  const where = host.sandbox ? ' inside the sandbox' : '';
  const rest = await Promise.all([
    checkClone(name, lane, tools.loaded, signal),
    checkPush(name, base, tools),
    checkForge(name, lane, tools),
    checkTestResults(name, lane, base),
    checkPrograms(name, lane, {
      shell: createShell(host),
      place,
      hasFiles: base !== undefined,
      where,
      signal,
    }),
  ]);
  const tried =
    base && tools.run
      ? await checking(`Lane ${name}: run`, 'Run the commands by hand in a new clone.', async () =>
          (await import('./trial-run.ts')).trialRun(name, lane, base, tools),
        )
      : [];
  return [...reach, ...rest.flat(), ...tried];
}

async function checkTestResults(name: string, lane: Lane, base: Fetched | undefined): Promise<Diagnosis[]> {
  if (!base) return [];
  const subject = `Lane ${name}: results by test`;
  const runners = recognisedIn(await projectAt(base.repository, base.tip, lane), lane);
  if (runners.length > 0) return [pass(subject, `To be read from ${runners.join(' and ')}.`)];
  return [
    warning(
      subject,
      'No known runner is named in the test command or its scripts. Unless it starts one, only its exit code is used: a missing test may go unnoticed, and no criterion is proved by a test.',
      `Have the command write JUnit XML, and name the files in lanes.${name}.testReport.`,
    ),
  ];
}

function checkPush(
  name: string,
  base: Fetched | undefined,
  { loaded, credentials, signal }: CheckTools,
): Promise<Diagnosis[]> {
  const fix = "Give your git credentials, or the forge's token, write access to the repository.";
  return checking(`Lane ${name}: push`, fix, async (subject) => {
    if (loaded.config.publish === 'local') return pass(subject, 'Not needed: publish is local.');
    if (!base)
      return warning(
        subject,
        'Not checked, as the base branch could not be read.',
        'Fix the repository first.',
      );
    const { url, acceptsPushes, clonePath } = base.repository;
    if (!acceptsPushes)
      return warning(
        subject,
        'The checkout has no origin, so nothing is pushed and no pull request opens.',
        'Add an origin, or set publish to local.',
      );
    // A dry run never tries a folder's permissions.
    if (isAbsolute(url)) await access(url, constants.W_OK);
    const remote = new RemoteAccess(url, credentials);
    const git = createGit(loaded.env, { GIT_DIR: clonePath }, signal);
    const { exitCode, stderr } = await remote.call(git, [
      'push',
      '--dry-run',
      '--no-follow-tags',
      '--',
      url,
      `${base.tip}:refs/heads/${TRIAL_BRANCH}`,
    ]);
    return exitCode === 0
      ? pass(subject, 'A dry run is accepted.')
      : failure(subject, withoutLogin(stderr), fix);
  });
}

function checkForge(name: string, lane: Lane, { loaded, forge, signal }: CheckTools): Promise<Diagnosis[]> {
  return checking(`Lane ${name}: forge`, `Check the forge section and lanes.${name}.forgeRepo.`, async () => {
    const { url } = await originOf(createGit(loaded.env, {}, signal), lane.repo);
    const lines = await (await forge()).repository({ url, forgeRepo: lane.forgeRepo ?? null }).diagnose();
    return lines.map((line) => ({ ...line, subject: `Lane ${name}: ${line.subject}` }));
  });
}
