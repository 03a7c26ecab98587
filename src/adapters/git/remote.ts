import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import type { Forge } from '../../ports/forge.ts';
import type { Git, GitCall, GitResult } from './git-cli.ts';

export interface Origin {
  url: string;
  acceptsPushes: boolean;
}

export function isCheckout(location: string): boolean {
  return isAbsolute(location) && existsSync(join(location, '.git'));
}

/** For a checkout, its origin is used. A checkout with no origin is only read, never written to. */
export async function originOf(git: Git, location: string): Promise<Origin> {
  if (!isCheckout(location)) return { url: location, acceptsPushes: true };
  const url = (
    await git(['config', '--get', 'remote.origin.url'], { cwd: location, accept: [1] })
  ).text.trim();
  if (url === '') return { url: location, acceptsPushes: false };
  return { url: url.includes(':') ? url : resolve(location, url), acceptsPushes: true };
}

/**
 * The token is in the environment of this one call, and the emptied list keeps other helpers from storing it. It is
 * given to the remote's own host alone, and not to one that a redirect or `.lfsconfig` names.
 */
function tokenHelper(url: string): string[] {
  return [
    'credential.helper=',
    `credential.${new URL(url).origin}.helper=!f() { printf "username=%s\\npassword=%s\\n" "$LANEKEEPER_GIT_USER" "$LANEKEEPER_GIT_TOKEN"; }; f`,
  ];
}

/** Talks to one remote with the operator's own credentials or, where those do not work, the forge's. */
export class RemoteAccess {
  readonly #url: string;
  readonly #credentials: Forge['gitCredentials'];
  #tokenFirst = false;

  constructor(url: string, credentials: Forge['gitCredentials']) {
    this.#url = url;
    this.#credentials = credentials;
  }

  /** Any exit code is returned. */
  async call(
    git: Git,
    args: string[],
    { env, config = [] }: Pick<GitCall, 'env' | 'config'> = {},
  ): Promise<GitResult> {
    const call: GitCall = { remote: true, accept: 'any', env, config };
    const asOperator = (): Promise<GitResult> => git(args, call);
    const withToken = async (): Promise<GitResult | null> => {
      const login = /^https?:/.test(this.#url) ? await this.#credentials(this.#url) : null;
      if (!login) return null;
      return git(args, {
        ...call,
        env: { ...env, LANEKEEPER_GIT_USER: login.username, LANEKEEPER_GIT_TOKEN: login.password },
        config: [...config, ...tokenHelper(this.#url)],
      });
    };
    // git-lfs has one exit code for every fault.
    const gotThrough = ({ exitCode }: GitResult): boolean => exitCode !== (args[0] === 'lfs' ? 2 : 128);

    const first = (this.#tokenFirst ? await withToken() : null) ?? (await asOperator());
    if (gotThrough(first)) return first;
    const second = this.#tokenFirst ? await asOperator() : await withToken();
    if (second && gotThrough(second)) this.#tokenFirst = !this.#tokenFirst;
    return second ?? first;
  }
}

/** The line in which git says why a call failed. */
export function complaintIn({ stderr }: GitResult): string {
  return withoutLogin(
    stderr.split('\n').find((line) => /^(fatal|error|ssh):/.test(line)) ?? stderr.slice(-300),
  );
}

export function withoutLogin(url: string): string {
  return url.replace(/(:\/\/)[^/@\s]+@/g, '$1');
}
