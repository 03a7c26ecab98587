import type { Context, Handler } from 'hono';
import type { Instance } from '../../app/instance.ts';
import { NamedLocks } from '../../basics/named-locks.ts';
import type { Daemon } from '../../engine/daemon.ts';
import type { TicketEditor } from '../../ports/tracker.ts';
import type { Ticket } from '../../run/ticket.ts';
import { refusal, ticketPath } from '../page/parts.ts';
import { HOW_TO_SIGN_IN } from '../sign-in.ts';

/** Answers the request itself, or gives null when it has changed the ticket and the person should see that. */
type Act = (c: Context, ticket: Ticket, editor: TicketEditor) => Promise<Response | null>;

export type OnTicket = (act: Act) => Handler;

/** Makes handlers for a signed-in person. They take turns on a ticket, so that the second sees what the first did. */
export function onLocalTicket(
  { engine, assembly }: Instance,
  daemon: Pick<Daemon, 'wake'>,
  maySteer: (c: Context) => Promise<boolean>,
): OnTicket {
  const locks = new NamedLocks();
  return (act) => async (c) => {
    const key = (c.req.param('key') ?? '').toUpperCase();
    const { tracker } = assembly();
    const { editor } = tracker;
    if (!editor) return refuse(c, 403, 'Not from here', 'Approve and comment in the tracker.');
    if (!(await maySteer(c))) return refuse(c, 403, 'Not signed in', HOW_TO_SIGN_IN);
    return locks.take(key, engine.signal, async () => {
      const ticket = await tracker.read(key);
      const response = await (ticket ? act(c, ticket, editor) : c.notFound());
      if (response) return response;
      daemon.wake();
      return c.redirect(ticketPath(key), 303);
    });
  };
}

export async function refuse(
  c: Context,
  status: 400 | 403 | 409,
  title: string,
  text: string,
): Promise<Response> {
  return c.html(refusal(title, text, ticketPath(c.req.param('key') ?? '')), status);
}
