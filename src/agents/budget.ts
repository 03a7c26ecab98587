import { NotNow } from '../basics/errors.ts';
import { addSpend, dollars, NO_SPEND, startOfDay, type Spend } from '../run/spend.ts';
import { Blocked } from '../run/step-result.ts';
import type { Context } from '../steps/support/context.ts';

/** Dollars that the ticket may still spend. Throws when it, or the day, has none. */
export async function requireBudget({ store, run, config, clock }: Context): Promise<number> {
  const { ticketUsd, dayUsd } = config.limits;
  const spent =
    Object.values(await store.spendByRole(run.id)).reduce(addSpend, NO_SPEND).usd - run.budgetFrom;
  if (spent >= ticketUsd) {
    throw new Blocked(
      `The ticket's budget is spent: ${dollars(spent)} of ${dollars(ticketUsd)} (limits.ticketUsd).`,
    );
  }
  if ((await store.usdSince(startOfDay(clock.now()))) >= dayUsd) {
    throw new NotNow(
      `The day's ceiling of ${dollars(dayUsd)} (limits.dayUsd) is reached. Work goes on after midnight UTC.`,
    );
  }
  return ticketUsd - spent;
}

/** An attempt that runs out of money half-way is paid for and yields nothing. */
export async function requireBudgetForAttempt({ store, run }: Context, leftUsd: number): Promise<void> {
  const { writer, critic } = await store.spendByRole(run.id);
  const perCall = (spend: Spend | undefined): number => (spend ? spend.usd / spend.calls : 0);
  const attemptUsd = perCall(writer) + perCall(critic);
  if (run.lastRejection === null || leftUsd >= attemptUsd) return;
  throw new Blocked(
    `Too little budget is left for another attempt: ${dollars(leftUsd)}, where an attempt has cost about ${dollars(attemptUsd)}.`,
  );
}
