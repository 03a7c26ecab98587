import { code, paragraphs, section } from '../../basics/markdown.ts';
import type { Check, PullRequest } from '../../ports/forge.ts';
import type { Delivery } from '../../run/parts/position.ts';
import { sayOnce, type Context } from './context.ts';

/** A check's name is no path, so `*` stands for any text and nothing else is special. */
export function unignored(checks: Check[], ignore: string[]): Check[] {
  const patterns = ignore.map(
    (name) => new RegExp(`^${name.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`, 'i'),
  );
  return checks.filter(({ name }) => !patterns.some((pattern) => pattern.test(name)));
}

export interface ChecksNews {
  reason: string;
  deliveries?: Delivery[];
  needsNobody?: true;
}

/** No checks, or only skipped ones, is never green. */
export function checksNews(
  { run, ticket }: Context,
  { pullRequest, checks, graceIsOver }: { pullRequest: PullRequest; checks: Check[]; graceIsOver: boolean },
): ChecksNews {
  const { number, url } = pullRequest;
  const has = (state: Check['state']): boolean => checks.some((check) => check.state === state);
  if (has('failed'))
    return {
      reason: 'A check has failed, and another ticket on the pull request is responsible for fixing it.',
      needsNobody: true,
    };
  const pending = checks.filter(({ state }) => state === 'pending');
  // A run is often cancelled for a newer one, so nothing is said while any check still runs.
  if (pending.length > 0 && pending.every(({ held }) => held)) {
    const body = paragraphs(
      section(
        `**Checks wait for a person** on ${url}`,
        pending.map(({ name, held }) => `${code(name)} ${held}`),
      ),
      "Run them again or approve them there. To do without one, add its name to the lane's `checks.ignore`.",
    );
    return {
      reason: `Checks wait for a person on ${url}`,
      deliveries: sayOnce(ticket, `checks-held-${number}-${run.history.round}`, body),
    };
  }
  if (has('pending') || (!has('passed') && !graceIsOver))
    return { reason: `Checks are pending on ${url}`, needsNobody: true };
  if (has('passed')) {
    const body = `**All checks have passed** on ${url}\n\nIt waits for your review.`;
    return {
      reason: `Checks are green. ${url} waits for review.`,
      deliveries: sayOnce(ticket, `green-${number}-${run.history.round}`, body),
    };
  }
  const body = `**No checks have run** in CI on ${url}, so it has been tested only by the lane's own commands.\n\nIt waits for your review.`;
  return {
    reason: `${url} has no checks from CI, and waits for review.`,
    deliveries: sayOnce(ticket, `no-checks-${number}`, body),
  };
}
