import { Hono } from 'hono';
import { html } from 'hono/html';
import type { Instance } from '../../app/instance.ts';
import { digest } from '../../basics/digest.ts';
import { UsageError } from '../../basics/errors.ts';
import type { TicketDraft } from '../../ports/tracker.ts';
import { draftOf, draftWithUploads } from '../../tickets/doors/intake.ts';
import { plannableDraft, ticketForm, typedIn, typedOf, uploadsIn, type Typed } from '../doors/ticket-form.ts';
import { formIn } from '../forms.ts';
import { layout, type Html } from '../layout.ts';
import { ticketPath } from '../page/parts.ts';
import { refuse, type OnTicket } from './local-ticket.ts';
import { isCancelled } from './panel.ts';

const OVERTAKEN = 'Somebody has edited the ticket since you opened this form. Copy your text, and reload.';

/** Editing, cancelling and reopening a local ticket. */
export function editingRoutes({ engine: { setup }, assembly }: Instance, onTicket: OnTicket): Hono {
  function page(key: string, typed: Typed, problem?: string): Html {
    const { lanes } = setup().rules;
    return layout(
      `Edit ${key}`,
      html`<h1>Edit <a href="${ticketPath(key)}">${key}</a></h1>
        <p class="quiet">
          If you change the text or the lane before the work is pushed, the ticket is planned again.
        </p>
        ${ticketForm({ action: `${ticketPath(key)}/edit`, button: 'Save', typed, lanes, problem })}`,
    );
  }

  return new Hono()
    .get(
      '/:key/edit',
      onTicket(async (c, { key }, editor) => {
        const draft = await editor.draft(key);
        const typed = typedOf(draftOf(setup(), { draft }), setup().rules.lanes);
        return c.html(page(key, { ...typed, seen: versionOf(draft) }));
      }),
    )
    .post(
      '/:key/edit',
      onTicket(async (c, { key }, editor) => {
        const form = await formIn(c.req.raw);
        const typed = typedIn(form);
        try {
          const fields = plannableDraft(typed, setup().rules.lanes);
          const draft = await draftWithUploads(setup(), {
            draft: fields,
            attachments: await uploadsIn(form),
          });
          // The second click of a double click finds its own text there.
          if (![typed.seen, versionOf(draft)].includes(versionOf(await editor.draft(key))))
            return await c.html(page(key, typed, OVERTAKEN), 409);
          await editor.edit(key, draft);
          return null;
        } catch (error) {
          if (!(error instanceof UsageError)) throw error;
          return c.html(page(key, typed, setup().redact(error.message)), 400);
        }
      }),
    )
    .post(
      '/:key/cancel',
      onTicket(async (c, { key, status }, editor) => {
        if (status === 'done') return refuse(c, 409, 'Not cancelled', `${key} is done already.`);
        await editor.cancel(key);
        return null;
      }),
    )
    .post(
      '/:key/reopen',
      onTicket(async (_c, ticket) => {
        if (isCancelled(ticket)) await assembly().tracker.move(ticket.key, 'readyForPlanning');
        return null;
      }),
    );
}

function versionOf({ summary, description, criteria, labels, epic }: TicketDraft): string {
  return digest([summary, description, criteria, labels, epic]);
}
