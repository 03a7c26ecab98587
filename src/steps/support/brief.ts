import type { TicketBrief } from '../../ports/brief.ts';
import type { Context } from './context.ts';

/**
 * Those who plan or only grade get `everything` that people have said. The writer and its judges get what was `taken in`
 * by a plan, an approval or a new round, so that a comment never changes the work in hand unseen.
 */
export async function briefIn(context: Context, comments: 'everything' | 'taken in'): Promise<TicketBrief> {
  const { briefOf } = await import('../../tickets/brief/brief.ts');
  const approvers = context.config.tracker.approvers ?? null;
  return briefOf({ ...context, approvers, withLatest: comments === 'everything' });
}
