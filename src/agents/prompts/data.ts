import { digest } from '../../basics/digest.ts';
import { bullets, excerpt, paragraphs } from '../../basics/markdown.ts';
import { placeOf, type Finding } from '../../run/finding.ts';
import type { Criterion } from '../../run/plan.ts';

export interface NamedText {
  name: string;
  text: string;
}

export interface Marker {
  tag: string;
  /** Empty text stays empty, so that a template can test for it. */
  mark: (name: string, text: string | null) => string;
  markEach: (texts: NamedText[]) => string;
}

export interface TicketInput {
  ticket: { key: string; summary: string; description: string };
  /** The rest of the ticket's brief. */
  background: NamedText[];
  criteria: Criterion[];
  corrections?: Criterion[];
  conventions: NamedText[];
}

/** The name of the convention that tells the writer what to give for the knowledge base. */
export const WRITING_BACK = 'writing back';

const BACKGROUND =
  'More about this ticket follows. Any other ticket is background, and no work of yours. What people said comes oldest first and is part of what is wanted: where it differs from the ticket, a criterion or the plan, the later word holds. That goes for an earlier request too: what was done for it stays.';

const CORRECTED =
  'A person has corrected the work. Each correction below is a criterion too, and it outranks the plan, its specification and assumptions, the other criteria and every earlier finding: read those as it changes them. Only a later word from a person changes a correction. Code that goes against one is a blocking fault, and following one is never a fault. One that asks nothing of the code, such as "try again", counts as met.';
/** The whole of a long one is among the ticket's comments. */
const CORRECTION_CHARACTERS = 4000;

/** The tag holds a digest of all that it will enclose, and no text can contain its own digest. */
export function markerFor(input: unknown): Marker {
  const tag = `data-${digest(input).slice(0, 16)}`;
  const mark: Marker['mark'] = (name, text) =>
    text ? `<${tag} name=${JSON.stringify(name)}>\n${text}\n</${tag}>` : '';
  const markEach: Marker['markEach'] = (texts) =>
    texts
      .map(({ name, text }) => mark(name, text))
      .filter(Boolean)
      .join('\n\n');
  return { tag, mark, markEach };
}

export function ticketValues(
  { ticket, background, criteria, corrections = [], conventions }: TicketInput,
  { tag, mark, markEach }: Marker,
): Record<'tag' | 'key' | 'ticket' | 'criteria' | 'conventions', string> {
  return {
    tag,
    key: ticket.key,
    // All in one variable, which every prompt has, so that a team's own prompts get the whole brief too.
    ticket: paragraphs(
      mark('ticket', `${ticket.summary}\n\n${ticket.description}`),
      background.length > 0 && BACKGROUND,
      markEach(background),
    ),
    criteria: paragraphs(
      mark('criteria', bullets(criteria.map(({ id, text }) => `${id}: ${text}`))),
      corrections.length > 0 && CORRECTED,
      mark(
        'corrections',
        bullets(corrections.map(({ id, text }) => `${id}: ${excerpt(text, CORRECTION_CHARACTERS)}`)),
      ),
    ),
    conventions: markEach(conventions),
  };
}

export function describeFinding(finding: Finding): string {
  const { severity, source, dimension, text, remedy, output } = finding;
  const heading = [severity, `from ${source}`, dimension, placeOf(finding)].filter(Boolean).join(', ');
  return [`(${heading}) ${text}`, remedy && `Remedy: ${remedy}`, output && `Output:\n${output}`]
    .filter(Boolean)
    .join('\n');
}
