import type { Diagnosis } from './diagnosis.ts';
import type { Note } from './tracker.ts';

export const GATE_STATUS = 'lanekeeper/gate';

export interface PullRequest {
  number: number;
  url: string;
  state: 'open' | 'merged' | 'closed';
  /** The full id of the head commit; for a merged or closed one, the head at that time. */
  head: string;
  title: string;
  body: string;
}

export interface PullRequestDraft {
  branch: string;
  base: string;
  title: string;
  /** At most 30,000 characters, which every forge accepts. */
  body: string;
}

/** A check run, job or commit status. */
export interface Check {
  id: string;
  name: string;
  state: 'pending' | 'passed' | 'failed' | 'skipped';
  url: string | null;
}

/** A standing request for changes by someone with write access. Adapters drop everyone else's words. */
export interface ChangeRequest {
  id: string;
  author: string;
  body: string;
  comments: { file: string; line: number | null; text: string }[];
}

export interface GateStatus {
  state: 'success' | 'pending' | 'failure';
  description: string;
}

/** One repository on a forge. Faults are `ServiceError`s. */
export interface ForgeRepository {
  /** From this repository's own branch, in any state, newest first. Bodies are included. */
  pullRequestsFrom(branch: string): Promise<PullRequest[]>;
  pullRequest(number: number): Promise<PullRequest>;
  /** Opens one, or brings the open one's title and body up to date. */
  ensurePullRequest(draft: PullRequestDraft): Promise<PullRequest>;
  /** Every check on that commit but our own gate, and those known to have been run again. Names may repeat. */
  checksOn(commit: string): Promise<Check[]>;
  /** Whatever the forge can tell of why a check failed: its log, annotations or description. */
  checkOutput(commit: string, check: Check): Promise<string>;
  ensureGateStatus(commit: string, gate: GateStatus): Promise<void>;
  /** Oldest first. One that was dismissed, or followed by its author's approval, no longer stands. */
  changeRequests(number: number): Promise<ChangeRequest[]>;
  ensureReply(number: number, note: Note): Promise<void>;
  /** Checks the set-up and writes nothing. */
  diagnose(): Promise<Diagnosis[]>;
}

export interface Remote {
  /** A clone URL or the path of a repository. */
  url: string;
  /** Such as `acme/api`; null to read it from the URL. */
  forgeRepo: string | null;
}

/** An adapter is made with an abort signal that ends all its requests and waits. */
export interface Forge {
  /**
   * True when asking again about something unchanged is free, so that there is no need to back off. The adapter itself
   * keeps to any limit on how fast it may ask.
   */
  readonly pollsAreFree: boolean;
  /** Throws a `UsageError` when the repository's name cannot be told. */
  repository(remote: Remote): ForgeRepository;
  /** For git over HTTP when the operator has no credentials of their own. Null for a host that is not this forge's. */
  gitCredentials(remoteUrl: string): Promise<{ username: string; password: string } | null>;
}
