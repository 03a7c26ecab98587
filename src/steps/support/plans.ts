import { redactAll } from '../../redaction/redact-all.ts';
import type { Delivery } from '../../run/parts/position.ts';
import { Plan } from '../../run/plan.ts';
import { hasPlanInForce } from '../../run/run.ts';
import { notTakenIn } from '../../run/steering/advice.ts';
import { onlyAgrees } from '../../run/steering/pleasantries.ts';
import { commandIn } from '../../run/steering/read-command.ts';
import type { Attachment, Comment, Ticket } from '../../run/ticket.ts';
import { sayOnce, type Context } from './context.ts';

/** People's comments that the planner has not seen, less bare commands. Words such as "OK" count only after a question. */
export function feedbackOn({ ticket, run }: Pick<Context, 'ticket' | 'run'>, wasAsked = false): Comment[] {
  return notTakenIn(run, ticket).filter(({ body, restricted }) => {
    if (restricted) return false;
    const command = commandIn(body);
    if (command === null) return wasAsked || !onlyAgrees(body);
    const hasWords =
      command.kind === 'split' ||
      ('guidance' in command && command.guidance !== '') ||
      (command.kind === 'reject' && command.reason !== '') ||
      (command.kind === 'assume' && command.answer !== '');
    return command.kind === 'unknown' || (hasWords && !hasPlanInForce(run));
  });
}

/** A restricted comment that was meant for the planner must not be met with silence. */
export function refuseRestricted({ ticket, run }: Pick<Context, 'ticket' | 'run'>): Delivery[] {
  const comment = notTakenIn(run, ticket).findLast(
    ({ restricted, body }) => restricted && commandIn(body) === null,
  );
  const body =
    'A comment that is restricted to a role or group reaches no agent. If it is meant for the planner, comment again without the restriction.';
  return comment ? sayOnce(ticket, `reply-${comment.id}`, body) : [];
}

export type PlanDraft = Omit<Plan, 'key' | 'version' | 'unlocks'>;

export function nextVersion(context: Context, draft: PlanDraft, unlocks: string[]): Plan {
  const { run, ticket } = context;
  const version =
    Math.max(run.planning.plan?.version ?? 0, plansOn(ticket, run.keys).at(-1)?.version ?? 0) + 1;
  // The digest must be of the plan as it is stored.
  return Plan.parse(redactAll({ ...draft, key: ticket.key, version, unlocks }, context.redact));
}

/** The ticket's plan attachments, oldest version first. */
export function plansOn(ticket: Ticket, keys: string[]): (Attachment & { version: number })[] {
  return ticket.attachments
    .flatMap((attachment) => {
      const [, key = '', version] = /^(.+)-plan-v(\d+)\.md$/.exec(attachment.name) ?? [];
      return keys.includes(key) ? [{ ...attachment, version: Number(version) }] : [];
    })
    .toSorted((a, b) => a.version - b.version);
}
