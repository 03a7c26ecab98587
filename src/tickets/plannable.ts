import { UsageError } from '../basics/errors.ts';
import { code } from '../basics/markdown.ts';
import { withCriteriaInDescription, type TicketDraft } from '../ports/tracker.ts';
import { lanesNamedBy } from '../run/lane-choice.ts';

const TICKET_CHARACTERS = 200_000;

type Fields = Pick<TicketDraft, 'labels' | 'summary' | 'description'>;

/** What in a ticket's own fields keeps it from being planned. The description includes the criteria. */
export function reasonsNotToPlan({ labels, summary, description }: Fields, lanes: string[]): string[] {
  const checks: [boolean, string][] = [
    [
      lanesNamedBy(labels, lanes).length === 0,
      `It has no lane label: add one of ${lanes.map(code).join(', ')}.`,
    ],
    [summary.trim() === '', 'It has no summary: write one.'],
    [
      description.trim() === '',
      'It has no description: say what should change, and list the acceptance criteria.',
    ],
    [
      description.length > TICKET_CHARACTERS,
      `Its description is over the limit of ${TICKET_CHARACTERS.toLocaleString('en')} characters: shorten it, or split the ticket.`,
    ],
  ];
  return checks.filter(([failed]) => failed).map(([, text]) => text);
}

export function requirePlannable(draft: TicketDraft, lanes: string[]): void {
  const reasons = reasonsNotToPlan(withCriteriaInDescription(draft), lanes);
  if (reasons.length > 0) throw new UsageError(`This ticket could not be planned. ${reasons.join(' ')}`);
}
