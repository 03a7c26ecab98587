import type { Tracker } from '../ports/tracker.ts';
import type { Run } from '../run/run.ts';
import type { Ticket } from '../run/ticket.ts';

/** The tickets that have no run. It reads each, so it is only for the local tracker, which has no other list of them. */
export async function unreadTickets(tracker: Tracker, runs: Run[]): Promise<Ticket[]> {
  const known = new Set(runs.map(({ id }) => id));
  const tickets: Ticket[] = [];
  for await (const { id } of tracker.search(null)) {
    const ticket = known.has(id) ? null : await tracker.read(id);
    if (ticket) tickets.push(ticket);
  }
  return tickets;
}
