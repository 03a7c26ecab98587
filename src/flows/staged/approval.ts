import { digest } from '../../basics/digest.ts';
import { planProse, readPlan, redactPlan } from '../../reports/plan.ts';
import { basisOf } from '../../run/lane-choice.ts';
import type { Plan } from '../../run/plan.ts';
import type { Act, Run } from '../../run/run.ts';
import { commandIn } from '../../run/steering/read-command.ts';
import { mayApprove } from '../../run/steering/rules.ts';
import { Blocked } from '../../run/step-result.ts';
import type { Attachment, Author, Ticket } from '../../run/ticket.ts';
import type { Context } from '../../steps/support/context.ts';

export type Approval =
  | { kind: 'valid'; plan: Plan; name: string; author: Author; at: number }
  | { kind: 'refused'; reason: string }
  | { kind: 'unreadable'; reason: string };

/** The ticket's plan attachments, oldest version first. */
export function plansOn(ticket: Ticket, keys: string[]): (Attachment & { version: number })[] {
  return ticket.attachments
    .flatMap((attachment) => {
      const [, key = '', version] = /^(.+)-plan-v(\d+)\.md$/.exec(attachment.name) ?? [];
      return keys.includes(key) ? [{ ...attachment, version: Number(version) }] : [];
    })
    .toSorted((a, b) => a.version - b.version);
}

/** Judges the run's claim of an approval by the tracker's history and attachments alone. */
export async function verifyApproval({ run, ticket, config, tracker }: Context): Promise<Approval> {
  const refused = (reason: string): Approval => ({ kind: 'refused', reason });
  const act = approvingAct(run.approval, ticket);
  if (!act) return refused("The ticket's history does not show who approved it.");
  if (!mayApprove(act.author, config.tracker.approvers ?? null)) {
    return refused(`${act.author.name} is not an approver, so the approval does not count.`);
  }

  const plans = plansOn(ticket, run.keys);
  const latest = plans.at(-1);
  if (run.plan && run.plan.version > (latest?.version ?? 0)) {
    return {
      kind: 'unreadable',
      reason: `${run.plan.name} is no longer on the ticket, and no other version is built in its place.`,
    };
  }
  if (!latest || plans.every(({ at }) => at > act.at))
    return refused('There was no plan on the ticket when it was approved.');
  if (latest.at > act.at) return refused(`The plan changed after the approval: ${latest.name} came later.`);

  const document = await tracker.readAttachment(ticket, latest);
  const plan = document === null ? null : readPlan(document);
  const isOurs = !run.plan || run.plan.version < latest.version || run.plan.digest === digest(plan);
  if (document === null || plan === null || !isOurs) {
    const reason = `${latest.name} cannot be read, or is not as it was written, and no other version is built in its place.`;
    return { kind: 'unreadable', reason };
  }
  if (plan.basis !== basisOf(ticket, Object.keys(config.lanes))) {
    return refused(`The summary, description or lane has changed since ${latest.name} was written.`);
  }
  return { kind: 'valid', plan, name: latest.name, author: act.author, at: act.at };
}

export function approvingAct(
  approval: Act | null,
  ticket: Ticket,
): { author: Author; at: number } | undefined {
  if (approval?.via === 'move')
    return ticket.moves.find(({ id, to }) => id === approval.id && to === 'planApproved');
  return ticket.comments.find(
    ({ id, body, marker }) => id === approval?.id && marker === null && commandIn(body)?.kind === 'approve',
  );
}

/** Only a verified approval is stored under this name, and the store is ours alone. */
export function approvedPlanArtefact({ approval }: Run): string {
  return `approved-${approval?.via ?? 'none'}-${approval?.id ?? ''}.md`;
}

/** The plan that may be built, and its text for a reader. */
export async function approvedPlan(context: Context): Promise<{ plan: Plan; text: string }> {
  if (context.run.plan?.authored) return authoredPlan(context, context.run.plan);
  const stored = await context.store.artefact(context.run.id, approvedPlanArtefact(context.run));
  const known = stored === null ? null : readPlan(stored);
  if (known) return { plan: known, text: planProse(known) };
  const approval = await verifyApproval(context);
  if (approval.kind !== 'valid') throw new Blocked(approval.reason);
  const plan = redactPlan(approval.plan, context.redact);
  return { plan, text: planProse(plan) };
}

/** With the files that have since joined its scope. Only a person's permission unlocks a guarded path. */
async function authoredPlan(
  { run, ticket, store, tracker }: Context,
  { name, digest: expected }: NonNullable<Run['plan']>,
): Promise<{ plan: Plan; text: string }> {
  const attachment = ticket.attachments.findLast((candidate) => candidate.name === name);
  const document =
    (await store.artefact(run.id, name)) ??
    (attachment ? await tracker.readAttachment(ticket, attachment) : null);
  const written = document === null ? null : readPlan(document);
  if (written === null || digest(written) !== expected) {
    throw new Blocked(
      `${name} cannot be read, or is not as it was written. Move the ticket to ${tracker.statusName('readyForPlanning')} for a new one.`,
    );
  }
  const { widened, permitted } = run.factory;
  const assumptions = written.assumptions.map(
    (item) => run.assumptions.find(({ question }) => question === item.question) ?? item,
  );
  const plan = {
    ...written,
    assumptions,
    files: [...written.files, ...widened, ...permitted],
    unlocks: permitted,
  };
  return { plan, text: planProse(plan) };
}
