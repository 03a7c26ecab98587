import { inert } from '../basics/inert.ts';
import { paragraphs } from '../basics/markdown.ts';
import type { LineNote, Remark, Reply } from '../ports/forge.ts';
import { findingId, gravestFirst, type Finding } from '../run/finding.ts';
import { BOT_ROUNDS } from '../run/requests.ts';

export function staysOnTheTicket({ id, thread }: Remark): Reply {
  const body =
    '**Nothing has changed.** Approving, overriding, retrying, stopping and `@critic` are done on the ticket, so make that comment there. For a change to the code, write `@agent` here and say what you want.';
  return { marker: `on-the-ticket-${id}`, thread, body };
}

/** The marker comes from the oldest waiting comment, so later ones get no second reply. */
export function howToHandOver({ id }: Remark): Reply {
  const body =
    'These comments are not being worked on yet. To have them worked on, request changes, or comment `@agent` here or on a line.';
  return { marker: `hand-over-${id}`, thread: null, body };
}

export function nothingToWorkOn({ id, thread }: Remark): Reply {
  const body =
    'No comment here is unanswered, so there is nothing to work on. Write `@agent` and say what should change.';
  return { marker: `nothing-${id}`, thread, body };
}

export function botsMustWait(remarks: Remark[]): Reply {
  const body = `Bots have reached their limit of ${BOT_ROUNDS.times} rounds, so their newest comments are not being worked on. To have them worked on, a person can comment \`@agent\`.`;
  return {
    marker: `bots-after-${remarks.findLast(({ by }) => by === 'person')?.id ?? 'nobody'}`,
    thread: null,
    body,
  };
}

export function ticketHasStopped(ticket: string, { id, thread }: Remark): Reply {
  const body = `**This is not being worked on yet:** ${ticket} has stopped, and the ticket says how to continue. This comment will be handled after that.`;
  return { marker: `stopped-${id}`, thread, body };
}

const MOST_LINE_NOTES = 20;

export function lineNotes(findings: Finding[], commit: string): LineNote[] {
  return gravestFirst(findings)
    .flatMap((finding) => {
      const { file, line, severity, source, text } = finding;
      if (file === undefined || line === undefined) return [];
      const body = paragraphs(
        `**${severity}**, from ${inert(source)}: ${inert(text)}`,
        'To have it fixed, reply `@agent`.',
      );
      return [{ marker: `finding-${findingId(finding)}`, commit, file, line, body }];
    })
    .slice(0, MOST_LINE_NOTES);
}
