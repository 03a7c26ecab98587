import { posix } from 'node:path';
import { UsageError } from '../basics/errors.ts';
import { paragraphs } from '../basics/markdown.ts';
import type { Review } from '../gates/critic/review-score.ts';
import type { ReviewEntry } from '../run/parts/history.ts';
import type { Run } from '../run/run.ts';
import type { Ticket } from '../run/ticket.ts';
import { criteriaOf } from '../tickets/criteria.ts';
import type { Defect } from './case.ts';

/** One of the critic's reviews, by name with or without the key and suffix; absent, the latest. */
export function chooseReview({ key, history: { reviews } }: Run, asked: string | undefined): ReviewEntry {
  const own = reviews.filter(({ reviewer }) => reviewer === 'critic');
  if (own.length === 0) throw new UsageError(`The critic never reviewed ${key}, so it makes no case.`);
  const short = (name: string): string => name.toLowerCase().replace(/^.*review-|\.md$/g, '');
  const chosen = own.findLast(({ name }) => asked === undefined || short(name) === short(asked));
  if (chosen) return chosen;
  const names = own.map(({ name }) => name).join(', ');
  throw new UsageError(`${key} has no review "${asked}". Give --review one of: ${names}.`);
}

/** Reads `FILE`, `FILE:LINE` or `FILE:FIRST-LAST`. */
export function defectAt(place: string): Defect {
  const [, file = place, line, endLine] = /^(.*):(\d+)(?:-(\d+))?$/.exec(place) ?? [];
  return {
    file: posix.normalize(file),
    ...(line !== undefined && { line: Number(line) }),
    ...(endLine !== undefined && { endLine: Number(endLine) }),
  };
}

/** Where the ticket has no criteria of its own, it gets those that the critic graded. */
export function ticketText(
  { summary, description }: Pick<Ticket, 'summary' | 'description'>,
  graded: Review['criteria'],
): string {
  const list = graded.map(({ text }) => `- ${text}`).join('\n');
  const isWanted = criteriaOf(description).length === 0 && graded.length > 0;
  return `${paragraphs(`# ${summary}`, description.trim(), isWanted && `## Acceptance criteria\n\n${list}`)}\n`;
}
