import type { Context } from '../../steps/support/context.ts';

/** `KEY-review-2.md`, or `KEY-review-1_r2.md` in a later round. Never a name that is on the ticket already. */
export function nextReportName({ run, ticket }: Context, kind: 'review' | 'panel'): string {
  const taken = new Set([...run.reviews, ...ticket.attachments].map(({ name }) => name));
  const suffix = run.round > 1 ? `_r${run.round}` : '';
  for (let number = 1; ; number++) {
    const name = `${ticket.key}-${kind}-${number}${suffix}.md`;
    if (!taken.has(name)) return name;
  }
}
