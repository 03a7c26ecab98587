import { Hono } from 'hono';
import { html } from 'hono/html';
import { isOutage } from '../../basics/errors.ts';
import type { Door } from '../../tickets/doors/door.ts';
import { isRefused } from '../../tickets/doors/folder.ts';
import { formIn } from '../forms.ts';
import { layout, type Html } from '../layout.ts';
import { ticketPath } from '../page/parts.ts';
import { plannableDraft, ticketForm, typedIn, uploadsIn, type Typed } from './ticket-form.ts';

/** The listener checks the host, the token and the origin of a post before it comes here. */
export function formRoutes(door: Door, onFiled: (key: string, summary: string) => void): Hono {
  const titled = (content: Html): Html =>
    layout(
      'New ticket',
      html`<h1>New ticket</h1>
        ${content}`,
    );
  const page = (typed: Typed, problem?: string): Html =>
    titled(ticketForm({ action: '/submit', button: 'File the ticket', typed, lanes: door.lanes(), problem }));
  return new Hono()
    .use(async (c, next) => (door.config().form ? next() : c.notFound()))
    .get('/', (c) => c.html(page(typedIn(new URLSearchParams()))))
    .post('/', async (c) => {
      const form = await formIn(c.req.raw);
      const typed = typedIn(form);
      try {
        const draft = plannableDraft(typed, door.lanes());
        const { key, duplicate } = await door.submit({ draft, attachments: await uploadsIn(form) });
        onFiled(key, door.redact(draft.summary));
        // A browser goes to the ticket. A script is told by the status whether it is new.
        if (c.req.header('accept')?.includes('text/html'))
          return c.redirect(ticketPath(key) + (duplicate ? '?filed=before' : ''), 303);
        const link = html`<a href="${ticketPath(key)}">${key}</a>`;
        const told = html`<p role="status">
          ${duplicate ? 'Already filed' : 'Filed'} as <strong>${link}</strong>.
        </p>`;
        return await c.html(titled(told), duplicate ? 200 : 201, { Location: ticketPath(key) });
      } catch (error) {
        if (!isRefused(error) && !isOutage(error)) throw error;
        return c.html(page(typed, door.redact(error.message)), isOutage(error) ? 503 : 400);
      }
    });
}
