import { redactAll } from '../../redaction/redact-all.ts';
import { unread } from '../../run/cursor.ts';
import { Plan } from '../../run/plan.ts';
import { hasPlanInForce } from '../../run/run.ts';
import { asksForNothing, commandIn } from '../../run/steering/read-command.ts';
import { peoplesComments } from '../../run/steering/steer.ts';
import type { Attachment, Comment, Ticket } from '../../run/ticket.ts';
import type { Context } from './context.ts';

/** People's comments that the planner has not seen, less bare commands. Words such as "OK" count only after a question. */
export function feedbackOn({ ticket, run }: Pick<Context, 'ticket' | 'run'>, wasAsked = false): Comment[] {
  return unread(peoplesComments(ticket.comments), run.planning.planned).filter(({ body }) => {
    const command = commandIn(body);

    if (command === null) return wasAsked || !asksForNothing(body);
    const hasWords =
      (command.kind === 'retry' && command.guidance !== '') ||
      (command.kind === 'reject' && command.reason !== '');
    return command.kind === 'unknown' || (hasWords && !hasPlanInForce(run));
  });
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
