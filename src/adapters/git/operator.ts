import { settingsIn, type Git } from './git-cli.ts';
import { isCheckout } from './remote.ts';

export const OUR_IDENTITY = { name: 'Lanekeeper', email: 'lanekeeper@localhost' };

const CARRIED = String.raw`^((user|author|committer)\.(name|email)|user\.signingkey|commit\.gpgsign|gpg\..*|core\.sshcommand)$`;

/** Who the operator is for one repository: their name, address, signing and SSH key. */
export interface Operator {
  config: string[];
  /** commit-tree does not read commit.gpgSign itself. */
  signs: boolean;
  /** Where a relative path among the settings starts. */
  cwd: string;
}

/**
 * Asked in the checkout, where its own config and `includeIf "gitdir:…"` apply. For a URL, `includeIf "hasconfig:…"`
 * does. `git` must not be tied to our clone.
 */
export async function operatorAt(git: Git, location: string): Promise<Operator> {
  const cwd = isCheckout(location) ? location : '/';
  const { text } = await git(['config', '--null', '--get-regexp', CARRIED], {
    cwd,
    config: cwd === location ? [] : [`remote.origin.url=${location}`],
    accept: [1],
  });
  const settings = new Map([
    ['user.name', OUR_IDENTITY.name],
    ['user.email', OUR_IDENTITY.email],
    ...settingsIn(text),
  ]);
  return {
    config: [...settings].map(([key, value]) => `${key}=${value}`),
    signs: !/^(false|no|off|0|)$/i.test(settings.get('commit.gpgsign') ?? ''),
    cwd,
  };
}
