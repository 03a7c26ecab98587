import { UsageError } from '../../basics/errors.ts';
import { oneLine } from '../../basics/markdown.ts';
import { LIST_MARKER } from '../criteria-section.ts';
import { formatTicketFile } from '../ticket-file.ts';

export interface Fields {
  summary: string;
  description: string;
  criteria?: string[];
  labels?: string[];
  epic?: string | null | undefined;
}

/** The ticket file of a door that gets its ticket in parts. It has no key, so it can never replace another ticket. */
export function ticketFileOf({ summary, description, criteria = [], labels = [], epic }: Fields): string {
  if (summary.trim() === '')
    throw new UsageError('The ticket has no summary. Say in one line what should change.');
  const items = criteria
    .map((criterion) => oneLine(criterion.replace(LIST_MARKER, '')))
    .filter(Boolean)
    .map((criterion) => `- ${criterion}`);
  const section = items.length > 0 ? `\n\n## Acceptance criteria\n\n${items.join('\n')}` : '';
  return formatTicketFile({
    key: null,
    epic: epic || null,
    labels,
    summary,
    description: description + section,
  });
}
