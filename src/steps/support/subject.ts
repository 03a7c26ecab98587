import type { TicketKeys } from '../../branches/commit-owner.ts';
import { diffOf, type TicketDiff } from '../../branches/ticket-diff.ts';
import { approvedPlan } from '../../flows/staged/approval.ts';
import type { Repository, Worktree } from '../../ports/repository.ts';
import type { Criterion, Plan } from '../../run/plan.ts';
import type { Run, Work } from '../../run/run.ts';
import { Blocked } from '../../run/step-result.ts';
import { repositoryIn, workIn, type Context } from './context.ts';

/** Where lane commands run. */
export interface Workspace {
  repository: Repository;
  worktree: Worktree;
}

/** Exactly what a gate judges. */
export interface Subject extends Workspace {
  head: string;
  tree: string;
  base: string;
  cutFrom: string;
  scope: TicketDiff;
  plan: Plan | null;
  planText: string | null;
  criteria: Criterion[];
  /** Files whose merge conflicts the writer resolved. */
  resolved: string[];
  /** Whether the guards block people's commits too. */
  strict: boolean;
}

export function worktreeOf(repository: Repository, run: Run, purpose = ''): Worktree {
  const key = (run.keys[0] ?? run.key).replace(/[^\w-]/g, '-');
  return repository.worktree(
    purpose === '' ? key : `${key}.${purpose}`,
    run.work?.branch ?? `lanekeeper/${key}`,
  );
}

/** Without a tracker, only keys of the ticket's own project are taken for keys. */
type Asker = Pick<Context, 'run'> & Partial<Pick<Context, 'tracker'>>;

export function ticketKeys({ run, tracker }: Asker): TicketKeys {
  return { keys: run.keys, ...(tracker && { hasProject: (project) => tracker.hasProject(project) }) };
}

export function diffOfWork(asker: Asker, repository: Repository, work: Work): Promise<TicketDiff | null> {
  return diffOf(repository, {
    ...ticketKeys(asker),
    head: work.head,
    base: work.baseTip,
    lane: work.laneTip,
    adopted: work.adopted,
    cleared: asker.run.landing?.cleared ?? [],
  });
}

export function requireCommits(key: string, scope: TicketDiff | null): TicketDiff {
  if (scope === null)
    throw new Blocked(
      `No commit of ${key} was found, so there is nothing to review. Its commits' subjects must hold ${key}.`,
    );
  if (scope.changes.length === 0)
    throw new Blocked(`The commits of ${key} add up to no change, so there is nothing to review.`);
  return scope;
}

/** The run's own work, under its approved plan. */
export async function subjectIn(context: Context): Promise<Subject> {
  const { run } = context;
  const work = workIn(run);
  const { plan, text } = await approvedPlan(context);
  const repository = await repositoryIn(context);
  return {
    repository,
    worktree: worktreeOf(repository, run),
    head: work.head,
    tree: await repository.treeOf(work.head),
    base: work.baseTip,
    cutFrom: work.cutFrom,
    scope: requireCommits(run.key, await diffOfWork(context, repository, work)),
    plan,
    planText: text,
    criteria: plan.criteria,
    resolved: work.resolved,
    strict: false,
  };
}
