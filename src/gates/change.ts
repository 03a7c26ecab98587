import type { TicketDiff } from '../branches/ticket-diff.ts';
import type { TicketBrief } from '../ports/brief.ts';
import type { Repository, Worktree } from '../ports/repository.ts';
import type { Override } from '../run/parts/decisions.ts';
import type { Found } from '../run/parts/review.ts';
import type { Criterion, Plan } from '../run/plan.ts';
import type { Run } from '../run/run.ts';
import type { Ticket } from '../run/ticket.ts';

/** Where lane commands run, and the work that they run for. */
export interface Workspace {
  repository: Repository;
  worktree: Worktree;
  head: string;
  /** Where the work began. */
  cutFrom: string;
  /** The tip of the base branch. */
  base: string;
}

/** What happened to the ticket before this judging. */
export interface Past {
  round: number;
  /** Commits that have been judged and have landed. */
  cleared: string[];
  /** The gates that have let this very change through. */
  passed: string[];
  /** The overrides that apply to exactly this change. */
  overrides: Override[];
  /** The critic's last rejection, which it is shown when it grades the repair. */
  previousReview: string | null;
  /** Names that a new report must not take. */
  reportNames: string[];
}

export const NO_PAST: Past = {
  round: 1,
  cleared: [],
  passed: [],
  overrides: [],
  previousReview: null,
  reportNames: [],
};

/** Exactly what a gate judges. */
export interface Change extends Workspace {
  ticket: Pick<Run, 'key' | 'keys'> & Pick<Ticket, 'summary' | 'description'>;
  /** Fetched only for a gate that asks a model. */
  brief: () => Promise<TicketBrief>;
  /** What people have asked for on the pull request, and the critic must check. */
  requests: Criterion[];
  /** What people have said against the work or its plan. Each is judged as a criterion. */
  corrections: Criterion[];
  tree: string;
  diff: TicketDiff;
  plan: Plan | null;
  planText: string | null;
  criteria: Criterion[];
  /** Files whose merge conflicts the writer resolved. */
  resolved: string[];
  /** The files that a lane's command must leave as they are, or have its edits to committed. */
  editable: string[];
  /** Whether the guards block people's commits too. */
  strict: boolean;
  found: Found;
  past: Past;
}
