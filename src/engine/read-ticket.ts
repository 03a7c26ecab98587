import { redactTicket } from '../redaction/redact-ticket.ts';
import type { Ticket } from '../run/ticket.ts';
import type { Setup } from './setup.ts';

/** All ticket text is read through here, so that no agent, log or store sees it unredacted. */
export async function readTicket(
  engine: { setup: () => Pick<Setup, 'tracker' | 'redact'> },
  id: string,
): Promise<Ticket | null> {
  const { tracker, redact } = engine.setup();
  const ticket = await tracker.read(id);
  return ticket && redactTicket(ticket, redact);
}
