import { ordersOn } from '../../../run/steering/from-parent.ts';
import type { Ticket } from '../../../run/ticket.ts';
import type { Context, Step } from '../../../steps/support/context.ts';
import { knownOf } from '../../../tickets/parts/known.ts';
import { order, readPart } from '../orders.ts';
import { splitIn } from '../state.ts';

/** Hands over each part that never was, and resumes those that this ticket stopped. */
export const startParts: Step = {
  async run(context) {
    const { parts, resumedBy } = splitIn(context.run);
    await context.confirm();
    for (const filed of parts) {
      const part = await readPart(context, filed);
      if (!part) continue;
      const wasHandedOver =
        part.status === 'readyForPlanning' || part.moves.some(({ from, to }) => from !== null || to !== null);
      if (!wasHandedOver) await context.parts.ensureStatus(part, 'readyForPlanning');
      else if (await wasStoppedFromHere(context, part)) await order(context, part, 'resume', resumedBy);
    }
    return { kind: 'passed' };
  },
};

async function wasStoppedFromHere(context: Context, part: Ticket): Promise<boolean> {
  const last = ordersOn(part).findLast(({ verb }) => verb !== 'approve');
  if (last?.verb !== 'stop') return false;
  const known = await knownOf(context, part);
  if (known?.state === 'parked') return false;
  // The part may not have read the stop yet. Or it stopped for its own reason, or a person has resumed it since.
  return !known || known.seen.comments.at < last.comment.at || known.stop?.askedFor === true;
}
