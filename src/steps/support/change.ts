import { repositoryIn, workIn, worktreeOf } from '../../branches/context.ts';
import { diffOfWork, requireCommits } from '../../branches/own-diff.ts';
import type { TicketDiff } from '../../branches/ticket-diff.ts';
import type { Change, Workspace } from '../../gates/change.ts';
import type { TicketBrief } from '../../ports/brief.ts';
import type { Repository } from '../../ports/repository.ts';
import { correctionsOf } from '../../run/planning/corrections.ts';
import { openRequests } from '../../run/requests.ts';
import type { Run } from '../../run/run.ts';
import { briefIn } from './brief.ts';
import { planInForce, type Context } from './context.ts';

export function workspaceIn(repository: Repository, run: Run, purpose = ''): Workspace {
  const { head, cutFrom, baseTip: base } = workIn(run);
  return { repository, worktree: worktreeOf(repository, run, purpose), head, cutFrom, base };
}

/** What gates are told of a run, when its work is that diff. */
export function backgroundOf(
  context: Context,
  { fingerprint }: TicketDiff,
): Pick<Change, 'ticket' | 'brief' | 'requests' | 'corrections' | 'found' | 'past'> {
  const { run, ticket } = context;
  let brief: Promise<TicketBrief> | undefined;
  const { passes, evidence, coverage, tested, notes, remaining, confirmed } = run.review;
  const { round, reviews, previousReview } = run.history;
  return {
    ticket: { key: ticket.key, keys: run.keys, summary: ticket.summary, description: ticket.description },
    brief: () => (brief ??= briefIn(context, run.position.sideStep === null ? 'taken in' : 'everything')),
    requests: openRequests(run).map(({ id, text }) => ({ id, text })),
    corrections: correctionsOf(run),
    found: { evidence, coverage, tested, notes, remaining, confirmed },
    past: {
      round,
      previousReview,
      cleared: run.release.landing?.cleared ?? [],
      passed: Object.keys(passes).filter((gate) => passes[gate] === fingerprint),
      overrides: run.decisions.overrides.filter(({ scope }) => scope === fingerprint),
      reportNames: [...reviews, ...ticket.attachments].map(({ name }) => name),
    },
  };
}

/** The run's own work, under its plan. */
export async function changeIn(context: Context): Promise<Change> {
  const { run } = context;
  const work = workIn(run);
  const { plan, text } = await planInForce(context);
  const repository = await repositoryIn(context);
  const workspace = workspaceIn(repository, run);
  const tree = await repository.treeOf(work.head);
  const diff = requireCommits(run.key, await diffOfWork(context, repository, work));
  return {
    ...workspace,
    ...backgroundOf(context, diff),
    tree,
    editable: writersFiles(diff),
    diff,
    plan,
    planText: text,
    criteria: plan.criteria,
    resolved: work.resolved,
    strict: false,
  };
}

/** Of the work that has not landed, the files that the writer was the last to edit. A person's stay as they wrote them. */
export function writersFiles({ unlanded }: TicketDiff): string[] {
  const isWriters = new Map(
    unlanded.flatMap(({ files, byWriter }) => files.map((path) => [path, byWriter] as const)),
  );
  return [...isWriters.keys()].filter((path) => isWriters.get(path));
}
