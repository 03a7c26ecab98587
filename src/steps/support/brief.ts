import { laneIn } from '../../branches/context.ts';
import type { TicketBrief } from '../../ports/brief.ts';
import { partsBefore } from '../../run/split.ts';
import { membershipOf } from '../../tickets/parts/known.ts';
import { standingsOf } from '../../tickets/parts/standing.ts';
import type { Context } from './context.ts';

/**
 * Agents that plan or only grade get `everything` that people have said. The writer and its judges get only comments
 * `taken in` by a plan, an approval or a new round, so that a comment never silently changes work in progress.
 */
export async function briefIn(context: Context, comments: 'everything' | 'taken in'): Promise<TicketBrief> {
  const { briefOf } = await import('../../tickets/brief/brief.ts');
  const approvers = context.config.tracker.approvers ?? null;
  const brief = await briefOf({ ...context, approvers, withLatest: comments === 'everything' });
  return context.ticket.partOf ? withEarlierParts(context, brief) : brief;
}

/** A part may read the code of those that it comes after, as far as that is written. */
async function withEarlierParts(context: Context, brief: TicketBrief): Promise<TicketBrief> {
  const { config, ticket, checkouts } = context;
  const membership = await membershipOf(context, ticket);
  const before = membership ? partsBefore(membership.split.parts, membership.part) : [];
  const whole = {
    ...brief,
    checkouts: [...brief.checkouts],
    read: [...brief.read],
    unread: [...brief.unread],
  };
  for (const { key, state, known, ...part } of await standingsOf(context, before)) {
    const lane = known?.lane ?? part.lane;
    const work = known?.pullRequest?.mergeSeen ? null : (known?.work ?? null);
    // Once it is merged, this repository's own branch has it.
    if (!work && config.lanes[lane]?.repo === laneIn(context).repo) continue;
    if (!Object.hasOwn(config.lanes, lane)) {
      whole.unread.push({ what: `the code of ${key}`, why: 'its lane is no longer in the config' });
      continue;
    }
    const onBase = state === 'done' ? 'with its change merged' : 'whose change is not written yet';
    const what = (isWork: boolean): string =>
      `${key}, in the ${lane} lane, ${isWork ? 'with its change so far' : onBase}`;
    whole.checkouts.push(await checkouts.of(context, { name: key, lane, work, what }));
    whole.read.push(`the code of ${key}`);
  }
  return whole;
}
