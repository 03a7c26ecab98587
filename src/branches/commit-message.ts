import { shorten } from '../basics/markdown.ts';
import type { Repository } from '../ports/repository.ts';
import type { Ticket } from '../run/ticket.ts';
import { ownerTrailers } from './commit-owner.ts';
import { laneIn, type RunContext } from './context.ts';

const SUMMARY_CHARACTERS = 100;
/** What commitlint allows by default. */
const SUBJECT_CHARACTERS = 100;

export type TicketContext = RunContext & { ticket: Pick<Ticket, 'key' | 'type' | 'epic'> };

function plain(summary: string): string {
  return summary.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}

export function subjectFor(summary: string, key: string): string {
  return `${plain(summary).slice(0, SUMMARY_CHARACTERS)} (${key})`;
}

/** The Conventional Commits type for the tracker's kind of work. */
function typeOf({ type }: Pick<Ticket, 'type'>): string {
  if (/bug|defect|incident|fix/i.test(type)) return 'fix';
  return /chore|maintenance|debt/i.test(type) ? 'chore' : 'feat';
}

/** Fills a lane's template for a subject or title. Only the summary is cut to fit `characters`, at a word's end. */
export function headingFrom(
  template: string,
  { run, ticket }: TicketContext,
  whole: string,
  characters: number,
): string {
  const fill = (summary: string): string => {
    const values: Record<string, string> = {
      summary,
      // A name such as `RangeArgs` keeps its capital.
      lowerSummary: summary.replace(/^\p{Lu}(?=\p{Ll}*(?![\p{L}\p{N}_(]))/u, (initial) =>
        initial.toLowerCase(),
      ),
      key: ticket.key,
      type: typeOf(ticket),
      lane: run.planning.lane ?? '',
      epic: ticket.epic ?? ticket.key,
    };
    return template.replace(/\{(\w+)\}/g, (_placeholder, name: string) => values[name] ?? '');
  };
  const summary = plain(whole).replace(/(?<!\.)\.$/, '');
  const excess = fill(summary).length - characters;
  if (excess <= 0) return fill(summary);
  return fill(shorten(summary, Math.max(summary.length - excess, 20)).replace(/(?: \S*)?…$/, ''));
}

/** A commit of the ticket's, with the message that its lane asks for. */
export function commitFor(
  context: TicketContext,
  repository: Repository,
  { tree, parents, summary }: { tree: string; parents: string[]; summary: string },
): Promise<string> {
  const { key } = context.ticket;
  const { subject: template, signOff } = laneIn(context).commit;
  const subject =
    template === undefined
      ? subjectFor(summary, key)
      : headingFrom(template, context, summary, SUBJECT_CHARACTERS);
  return repository.commit(tree, parents, subject, { trailers: ownerTrailers(subject, key), signOff });
}
