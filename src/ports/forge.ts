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
  /** Changes when someone comments or reviews. Empty where the forge does not say. */
  revision: string;
}

export interface PullRequestDraft {
  branch: string;
  base: string;
  title: string;
  /** At most 30,000 characters, which every forge accepts. */
  body: string;
  /** Applies only to one that is not open yet. */
  isDraft?: boolean;
}

/** A check run, job or commit status. */
export interface Check {
  id: string;
  name: string;
  state: 'pending' | 'passed' | 'failed' | 'skipped';
  /** Why a pending check will not go on until a person acts. */
  held?: 'was cancelled' | 'waits for approval' | undefined;
  url: string | null;
}

/** A comment or review by someone with write access, a listed bot or us. Adapters drop everyone else's words. */
export interface Remark {
  id: string;
  /** Null in the main conversation. */
  thread: string | null;
  author: string;
  by: 'person' | 'bot' | 'us';
  at: number;
  text: string;
  file: string | null;
  line: number | null;
  /** Its thread is resolved, or its review withdrawn. */
  isSettled: boolean;
  /** A request for changes that still applies: it was not dismissed, or followed by its author's approval. */
  requestsChanges: boolean;
}

export interface Reply extends Note {
  /** Null for the main conversation, where a reply also goes when its thread takes none. */
  thread: string | null;
}

/** A comment that starts a thread. */
export interface LineNote extends Note {
  commit: string;
  file: string;
  line: number;
}

export interface GateStatus {
  state: 'success' | 'pending' | 'failure';
  description: string;
}

/** The pull request that a commit is the head of. Some forges keep checks by it, and not by the commit alone. */
export interface HeadOf {
  branch: string;
  number: number | null;
}

/** One repository on a forge. Faults are `ServiceError`s. */
export interface ForgeRepository {
  /** From this repository's own branch, in any state, newest first. Bodies are included. */
  pullRequestsFrom(branch: string): Promise<PullRequest[]>;
  pullRequest(number: number): Promise<PullRequest>;
  /** Opens one, or brings the open one's title and body up to date. */
  ensurePullRequest(draft: PullRequestDraft): Promise<PullRequest>;
  /** Changes only the description, in any state in which the forge allows that. */
  ensureDescription(number: number, edit: (body: string) => string): Promise<void>;
  /** Every check on that commit but our own gate, and those known to have been run again. Names may repeat. */
  checksOn(commit: string, on?: HeadOf): Promise<Check[]>;
  /** Whatever the forge can tell of why a check failed: its log, annotations or description. */
  checkOutput(commit: string, check: Check): Promise<string>;
  ensureGateStatus(commit: string, gate: GateStatus, on?: HeadOf): Promise<void>;
  /** Whether that account may push here. False where the forge will not say. */
  mayWrite(account: string): Promise<boolean>;
  /** Oldest first. Given the pull request's `revision`, a recent answer for the same revision may be given again. */
  conversation(number: number, revision?: string): Promise<Remark[]>;
  ensureReplies(number: number, replies: Reply[]): Promise<void>;
  /** Leaves out those that the forge refuses, as it does for a line outside the diff. */
  ensureLineNotes(number: number, notes: LineNote[]): Promise<void>;
  /** Removes none. Gives a sentence for each that the forge refuses. */
  ensureLabelsAndReviewers(
    number: number,
    wanted: { labels: string[]; reviewers: string[] },
  ): Promise<string[]>;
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
  /** Whether work on tickets is using up that limit, so that polls should leave it the rest. */
  readonly isBusy?: () => boolean;
  /** No check can ever come, so a pull request need not wait for one. */
  readonly runsNoChecks?: true;
  /** False where `<details>` and HTML comments are shown as text. */
  readonly rendersHtml: boolean;
  /** Throws a `UsageError` when the repository's name cannot be told. */
  repository(remote: Remote): ForgeRepository;
  /** For git over HTTP when the operator has no credentials of their own. Null for a host that is not this forge's. */
  gitCredentials(remoteUrl: string): Promise<{ username: string; password: string } | null>;
}
