import { paragraphs } from '../basics/markdown.ts';
import type { BriefPart } from '../ports/brief.ts';

export type Sources = Pick<BriefPart, 'read' | 'unread'>;

const NAMED_FOR_A_REASON = 15;

/** Says what agents were given and what they were not, so that nobody relies on something unread. */
export function sourcesNote({ read, unread }: Sources): string {
  const reasons = [...new Set(unread.map(({ why }) => why))].map((reason) => {
    const names = unread.filter(({ why }) => why === reason).map(({ what }) => what);
    const more = names.length - NAMED_FOR_A_REASON;
    return `${names.slice(0, NAMED_FOR_A_REASON).join(', ')}${more > 0 ? ` and ${more} more` : ''} (${reason})`;
  });
  return paragraphs(
    `**Read:** ${read.join(', ')}.`,
    reasons.length > 0 && `**Not read:** ${reasons.join('; ')}.`,
  );
}
