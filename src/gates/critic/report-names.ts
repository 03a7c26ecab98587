import type { Change } from '../change.ts';

/** `KEY-review-2.md`, or `KEY-review-1_r2.md` in a later round. Never a name that is on the ticket already. */
export function nextReportName({ past, ticket }: Change, kind: 'review' | 'panel'): string {
  const suffix = past.round > 1 ? `_r${past.round}` : '';
  for (let number = 1; ; number++) {
    const name = `${ticket.key}-${kind}-${number}${suffix}.md`;
    if (!past.reportNames.includes(name)) return name;
  }
}
