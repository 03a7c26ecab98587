import type { Context } from '../../steps/support/context.ts';
import { stateOf } from './state.ts';

/** A document that we attached: from the store, or from the ticket when the store has lost it. */
export async function attached({ ticket, journal, tracker }: Context, name: string): Promise<string | null> {
  const attachment = ticket.attachments.findLast((candidate) => candidate.name === name);
  return (await journal.artefact(name)) ?? (attachment ? tracker.readAttachment(ticket, attachment) : null);
}

export async function retrospectiveIn(context: Context): Promise<string | null> {
  const { retrospective } = stateOf(context.run);
  const text = retrospective === null ? null : await attached(context, retrospective);
  return text && context.redact(text);
}
