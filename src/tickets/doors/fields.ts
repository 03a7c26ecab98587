import { withUnixLineEnds } from '../../basics/code-blocks.ts';
import { UsageError } from '../../basics/errors.ts';
import { oneLine } from '../../basics/markdown.ts';
import type { TicketDraft } from '../../ports/tracker.ts';
import { formatTicketFile, TicketKey } from '../ticket-file.ts';

const BULLET = /^[-*•] (?:\[[ xX]\] )?/;

export interface Fields {
  summary: string;
  description: string;
  criteria?: string[];
  labels?: string[];
  epic?: string | null | undefined;
}

/** A ticket that comes in separate fields, each kept as it was typed. It has no key, so it can never replace another. */
export function draftOfFields({
  summary,
  description,
  criteria = [],
  labels = [],
  epic,
}: Fields): TicketDraft {
  if (summary.trim() === '')
    throw new UsageError('The ticket has no summary. Say in one line what should change.');
  const epicKey = epic?.trim() ? TicketKey.safeParse(epic) : null;
  if (epicKey?.error)
    throw new UsageError(`The epic must be a ticket's key, such as PAY-1, and not "${epic}".`);
  return {
    key: null,
    summary: oneLine(summary),
    description: withUnixLineEnds(description)
      .replace(/^\s*\n/, '')
      .trimEnd(),
    criteria: withoutListMarkers(criteria.map(oneLine).filter(Boolean)),
    labels,
    epic: epicKey?.data ?? null,
  };
}

export function ticketFileOf(fields: Fields): string {
  return formatTicketFile(draftOfFields(fields));
}

/** Only when the lines make a list together. Otherwise the mark is part of the text, as in "- is rejected". */
function withoutListMarkers(lines: string[]): string[] {
  if (lines.every((line, index) => new RegExp(`^${index + 1}[.)] `).test(line)))
    return lines.map((line) => line.replace(/^\S+ /, ''));
  const isList = lines.length > 1 && lines.every((line) => BULLET.test(line) && line[0] === lines[0]?.[0]);
  return isList ? lines.map((line) => line.replace(BULLET, '')) : lines;
}
