import type { Log } from '../../ports/log.ts';

/** What the local forge asks of git, having no server to ask. */
export type ForgeGit = {
  /** Null when there is no such branch. */
  tip(remoteUrl: string, branch: string): Promise<string | null>;
  /** True when the branch has that commit, or has its changes through a squash or rebase. */
  contains(remoteUrl: string, branch: string, commit: string): Promise<boolean>;
};

export interface ForgeDeps {
  stateDir: string;
  /** For its proxy settings. */
  env: Record<string, string>;
  log: Log;
  signal: AbortSignal;
  git: ForgeGit;
}
