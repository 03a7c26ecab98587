import { Hono } from 'hono';
import { html } from 'hono/html';
import * as z from 'zod';
import { isOutage } from '../../basics/errors.ts';
import type { Upload } from '../../run/ticket.ts';
import type { Door } from '../../tickets/doors/door.ts';
import { ticketFileOf } from '../../tickets/doors/fields.ts';
import { isRefused } from '../../tickets/doors/folder.ts';
import { layout, type Html } from '../layout.ts';
import { hasFiles } from './limit.ts';

const field = z.string().catch('');
const Typed = z.object({ summary: field, description: field, criteria: field, labels: field, epic: field });
type Typed = z.infer<typeof Typed>;

/** The listener checks the host, the token and the origin of a post before it comes here. */
export function formRoutes(door: Door): Hono {
  const page = (typed: Typed, problem?: string): Html =>
    layout('New ticket', formFor(typed, door.lanes(), problem));
  return new Hono()
    .use(async (c, next) => (door.config().form ? next() : c.notFound()))
    .get('/', (c) => c.html(page(Typed.parse({}))))
    .post('/', async (c) => {
      const form = hasFiles(c.req.raw)
        ? await c.req.formData().catch(() => null)
        : new URLSearchParams(await c.req.text());
      if (!form) return c.text('The body is not valid multipart/form-data. Send the form again.\n', 400);
      const typed = Typed.parse(Object.fromEntries(form));
      try {
        const text = ticketFileOf({
          ...typed,
          criteria: typed.criteria.split('\n'),
          labels: typed.labels.match(/[^\s,;]+/g) ?? [],
          epic: typed.epic.trim(),
        });
        const { key, duplicate } = await door.submit({
          text,
          name: 'The ticket',
          attachments: await uploadsIn(form),
        });
        const content = html`<h1>New ticket</h1>
          <p role="status">${duplicate ? 'Already filed' : 'Filed'} as <strong>${key}</strong>.</p>
          <p><a href="/">See the queue</a> or <a href="/submit">file another ticket</a>.</p>`;
        return await c.html(layout('New ticket', content), duplicate ? 200 : 201);
      } catch (error) {
        if (!isRefused(error) && !isOutage(error)) throw error;
        return c.html(page(typed, door.redact(error.message)), isOutage(error) ? 503 : 400);
      }
    });
}

/** A browser sends one nameless file when none was chosen. */
function uploadsIn(form: FormData | URLSearchParams): Promise<Upload[]> {
  const files = [...form.values()]
    .filter((value) => typeof value !== 'string')
    .filter(({ name }) => name !== '');
  return Promise.all(
    files.map(async (file) => ({ name: file.name, bytes: Buffer.from(await file.arrayBuffer()) })),
  );
}

function formFor(typed: Typed, lanes: string[], problem: string | undefined): Html {
  // A browser drops the line break that opens a textarea.
  const area = (name: 'description' | 'criteria', rows: number): Html =>
    html`<textarea id="${name}" name="${name}" rows="${rows}" cols="72">${`\n${typed[name]}`}</textarea>`;
  const row = (name: keyof Typed | 'attachments', label: string, control: Html): Html =>
    html`<p><label for="${name}">${label}</label><br />${control}</p>`;
  return html`<h1>New ticket</h1>
    ${problem === undefined ? '' : html`<p role="alert">${problem}</p>`}
    <form method="post" action="/submit" enctype="multipart/form-data">
      ${row('summary', 'Summary', html`<input id="summary" name="summary" size="72" maxlength="255" required value="${typed.summary}" />`)}
      ${row('description', 'Description, in Markdown', area('description', 10))}
      ${row('criteria', 'Acceptance criteria, one a line', area('criteria', 5))}
      ${row('labels', `Labels; one of these chooses the lane: ${lanes.join(', ')}`, html`<input id="labels" name="labels" value="${typed.labels}" />`)}
      ${row('epic', 'Epic, if it has one', html`<input id="epic" name="epic" value="${typed.epic}" />`)}
      ${row('attachments', 'Attachments: logs, images or PDFs', html`<input id="attachments" name="attachments" type="file" multiple />`)}
      <p><button>File the ticket</button></p>
    </form>`;
}
