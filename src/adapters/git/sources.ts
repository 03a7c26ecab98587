import { settingsIn, type Git, type GitCall, type GitResult } from './git-cli.ts';
import type { GitHistory } from './history.ts';

/** What it takes to get the parts of a commit that are kept outside its repository. */
export interface Sources {
  git: Git;
  history: GitHistory;
  /** The repository's own. */
  url: string;
  /** The tip of the base branch, as last fetched. It alone says where the parts come from. */
  base: () => Promise<string | null>;
  /** Calls git with the credentials that `url` may have. Any exit code is returned. */
  remote: (url: string, args: string[], call: Pick<GitCall, 'env' | 'config'>) => Promise<GitResult>;
  /** Gives why `fetch` failed, or null. Fetches take turns, and a failed one is not repeated at every checkout. */
  fetching: (name: string, fetch: () => Promise<string | null>) => Promise<string | null>;
}

/** A committed file in git's config format. One that is missing or cannot be read sets nothing. */
export async function settingsAt(
  { git }: Sources,
  commit: string | null,
  file: '.gitmodules' | '.lfsconfig',
): Promise<Map<string, string>> {
  if (commit === null) return new Map();
  const args = ['config', '--null', '--no-includes', '--list', `--blob=${commit}:${file}`];
  return settingsIn((await git(args, { accept: 'any' })).text);
}
