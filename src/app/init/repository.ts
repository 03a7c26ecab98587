import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { checkoutAround } from '../../adapters/git/checkout.ts';
import { createGit, type Git } from '../../adapters/git/git-cli.ts';
import { originOf, RemoteAccess, withoutLogin, type Origin } from '../../adapters/git/remote.ts';
import { UsageError } from '../../basics/errors.ts';
import type { Forge } from '../../ports/forge.ts';
import { withTempDir } from '../temp-dir.ts';
import { missing, type Interview } from './interview.ts';
import { commandsIn } from './stack.ts';
import { COMMITS_READ, teamRulesIn, type TeamRules } from './team-rules.ts';
import type { Commands } from './tree.ts';

const USUAL_BASES = ['main', 'master', 'trunk', 'develop'];

export interface Located extends Origin {
  /** An absolute path, or a URL that holds no login. */
  location: string;
  isCheckout: boolean;
}

export async function locate(interview: Interview): Promise<Located> {
  const { options, cwd, env, signal, notes } = interview;
  const given =
    options.repo ??
    checkoutAround(cwd) ??
    (await interview.ask('Which repository (a path or a clone URL)?')) ??
    missing('This folder is in no git checkout, so the repository is not known.', '--repo PATH_OR_URL');

  if (/^[^/]+:/.test(given)) {
    const url = /^https?:/i.test(given) ? withoutLogin(given) : given;
    if (url !== given)
      notes.push(
        "The login in the repository's URL is left out. Git uses your credential helper, or the forge's token.",
      );
    return { location: url, url, acceptsPushes: true, isCheckout: false };
  }
  const path = resolve(cwd, given);
  if (!existsSync(path))
    throw new UsageError(`${path} does not exist. Give --repo a checkout or a clone URL.`);
  const checkout =
    existsSync(join(path, 'objects')) && existsSync(join(path, 'HEAD')) ? undefined : checkoutAround(path);
  const location = checkout ?? path;
  const origin = await originOf(createGit(env, {}, signal), location);
  if (!origin.acceptsPushes)
    notes.push(
      'The checkout has no origin, so nothing is pushed: finished work stays in the state folder for you to fetch.',
    );
  return { ...origin, location, isCheckout: checkout !== undefined };
}

/** A checkout is read where it is. Anything else is cloned for the purpose. */
export async function survey(
  { options, env, signal }: Interview,
  { location, isCheckout }: Located,
  credentials: Forge['gitCredentials'],
): Promise<{ base: string; commands: Commands; rules: TeamRules }> {
  const git = createGit(env, {}, signal);
  if (isCheckout) {
    const base = options.base ?? (await defaultBranch(git, location));
    return { base, commands: await commandsIn(location), rules: await teamRulesIn(git, location, base) };
  }

  return withTempDir('init', async (dir) => {
    const clone = [
      'clone',
      '--progress',
      `--depth=${COMMITS_READ}`,
      '--no-single-branch',
      '--no-checkout',
      '--origin=origin',
      '--',
      location,
      dir,
    ];
    const { exitCode, stderr } = await new RemoteAccess(location, credentials).call(git, clone);
    if (exitCode !== 0) {
      const said = withoutLogin(/^(?:fatal|ssh): .*/m.exec(stderr)?.[0] ?? stderr);
      throw new UsageError(
        `${location} cannot be cloned (${said}). Check --repo, and that git can sign in there.`,
      );
    }
    const base = options.base ?? (await defaultBranch(git, dir));
    const checkedOut = await git(['switch', '--detach', `refs/remotes/origin/${base}`], {
      cwd: dir,
      accept: 'any',
    });
    if (checkedOut.exitCode !== 0)
      throw new UsageError(`${location} has no branch ${base}. Name one with --base.`);
    return { base, commands: await commandsIn(dir), rules: await teamRulesIn(git, dir, base) };
  });
}

/** The branch that is checked out is the last resort: it is often someone's feature. */
async function defaultBranch(git: Git, cwd: string): Promise<string> {
  const answer = async (...args: string[]): Promise<string> =>
    (await git(args, { cwd, accept: 'any' })).text.trim();
  const remote = 'refs/remotes/origin/';
  const declared = await answer('symbolic-ref', '--quiet', `${remote}HEAD`);
  const refs = (await answer('for-each-ref', '--format=%(refname)', remote, 'refs/heads')).split('\n');
  if (declared !== '' && refs.includes(declared)) return declared.slice(remote.length);
  const usual = (prefix: string): string | undefined =>
    USUAL_BASES.find((name) => refs.includes(prefix + name));
  return usual(remote) ?? usual('refs/heads/') ?? ((await answer('branch', '--show-current')) || 'main');
}
