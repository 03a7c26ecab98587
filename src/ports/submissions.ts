/** What a ticket says, or the name that a webhook's sender gives it. */
export interface SubmissionId {
  kind: 'content' | 'delivery';
  digest: string;
}

export interface Claim {
  /** The ticket's, once it is filed. */
  key: string | null;
  holder: string;
  /** When the first attempt to file it began. */
  firstAt: number;
}

/** Tickets submitted from outside the tracker, shared by the daemon and the terminal. */
export interface Submissions {
  /** Takes it, unless it is filed or another's claim is within `lapseMs` of `at`. Returns the claim that stands. */
  claim(id: SubmissionId, by: { holder: string; at: number; lapseMs: number }): Promise<Claim>;
  renew(id: SubmissionId, by: { holder: string; at: number }): Promise<void>;
  /** A ticket has one content at a time, so any that it had before is forgotten. */
  record(id: SubmissionId, key: string): Promise<void>;
  /** The digests that were claimed, and have no key yet. */
  unfiled(kind: SubmissionId['kind']): Promise<string[]>;
  /** Only while it still has that key. */
  forget(id: SubmissionId, key: string | null): Promise<void>;
}
