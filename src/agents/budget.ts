import { Blocked, NotNow } from '../basics/errors.ts';
import type { Config } from '../config/schema.ts';
import type { Journal } from '../ports/journal.ts';
import { dollars, totalOf, type Spend } from '../run/spend.ts';

/** Dollars that the ticket may still spend. Throws when it, or the day, has none. */
export async function requireBudget({
  journal,
  budgetFrom,
  config,
}: {
  journal: Journal;
  budgetFrom: number;
  config: Config;
}): Promise<number> {
  const { ticketUsd, dayUsd } = config.limits;
  const spent = totalOf(await journal.spendByRole()).usd - budgetFrom;
  if (spent >= ticketUsd) {
    throw new Blocked(
      `The ticket's budget is spent: ${dollars(spent)} of ${dollars(ticketUsd)} (limits.ticketUsd).`,
    );
  }
  if ((await journal.usdToday()) >= dayUsd) {
    throw new NotNow(
      `The day's ceiling of ${dollars(dayUsd)} (limits.dayUsd) is reached. Work goes on after midnight UTC.`,
    );
  }
  return ticketUsd - spent;
}

/** An attempt that runs out of money half-way is paid for and yields nothing. */
export async function requireBudgetForAttempt(
  journal: Journal,
  leftUsd: number,
  isRepair: boolean,
): Promise<void> {
  const { writer, critic } = await journal.spendByRole();
  const perCall = (spend: Spend | undefined): number => (spend ? spend.usd / spend.calls : 0);
  const attemptUsd = perCall(writer) + perCall(critic);
  if (!isRepair || leftUsd >= attemptUsd) return;
  throw new Blocked(
    `Too little budget is left for another attempt: ${dollars(leftUsd)}, where an attempt has cost about ${dollars(attemptUsd)}.`,
  );
}
