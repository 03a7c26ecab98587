import { html } from 'hono/html';
import * as z from 'zod';
import { UsageError } from '../../basics/errors.ts';
import { code } from '../../basics/markdown.ts';
import type { TicketDraft } from '../../ports/tracker.ts';
import { lanesNamedBy } from '../../run/lane-choice.ts';
import type { Upload } from '../../run/ticket.ts';
import { draftOfFields } from '../../tickets/doors/fields.ts';
import { requirePlannable } from '../../tickets/plannable.ts';
import type { Form } from '../forms.ts';
import type { Html } from '../layout.ts';
import { inline } from '../page/markdown.ts';

const field = z.string().catch('');
const Typed = z.object({
  summary: field,
  description: field,
  criteria: field,
  lanes: z.array(z.string()).catch([]),
  labels: field,
  epic: field,
  /** When a ticket is edited: a digest of what it held as the form was opened. */
  seen: field,
});
export type Typed = z.infer<typeof Typed>;

export function typedIn(form: Form): Typed {
  return Typed.parse({ ...Object.fromEntries(form), lanes: form.getAll('lane') });
}

export function typedOf({ criteria = [], labels, ...draft }: TicketDraft, allLanes: string[]): Typed {
  return Typed.parse({
    ...draft,
    criteria: criteria.join('\n'),
    lanes: lanesNamedBy(labels, allLanes),
    labels: labels.filter((label) => lanesNamedBy([label], allLanes).length === 0).join(', '),
  });
}

/** Refuses what planning would refuse. A script may name the lane among the labels. */
export function plannableDraft(typed: Typed, allLanes: string[]): TicketDraft {
  const choices = allLanes.map(code).join(', ');
  const unknown = typed.lanes.find((lane) => lanesNamedBy([lane], allLanes).length === 0);
  if (unknown) throw new UsageError(`There is no lane ${code(unknown)}. Choose from ${choices}.`);
  const labels = [...new Set([...typed.lanes, ...(typed.labels.match(/[^\s,;]+/g) ?? [])])].filter(Boolean);
  const draft = draftOfFields({ ...typed, criteria: typed.criteria.split('\n'), labels });
  if (lanesNamedBy(labels, allLanes).length === 0)
    throw new UsageError(`The ticket has no lane. Choose from ${choices}.`);
  requirePlannable(draft, allLanes);
  return draft;
}

/** A browser sends one nameless file when none was chosen. */
export function uploadsIn(form: Form): Promise<Upload[]> {
  const files = [...form.values()]
    .filter((value) => typeof value !== 'string')
    .filter(({ name }) => name !== '');
  return Promise.all(
    files.map(async (file) => ({ name: file.name, bytes: Buffer.from(await file.arrayBuffer()) })),
  );
}

export interface FormView {
  action: string;
  button: string;
  typed: Typed;
  lanes: string[];
  problem?: string | undefined;
}

export function ticketForm({ action, button, typed, lanes, problem }: FormView): Html {
  // A draft of an edit could outlive the text that it began with.
  const draft = typed.seen === '' && 'data-draft';
  const line = (name: 'summary' | 'labels' | 'epic', more?: Html): Html =>
    html`<input id="${name}" name="${name}" value="${typed[name]}" ${draft} ${more} />`;
  // A browser drops the line break that opens a textarea.
  const area = (name: 'description' | 'criteria', rows: number): Html =>
    html`<textarea id="${name}" name="${name}" rows="${rows}" ${draft}>${`\n${typed[name]}`}</textarea>`;
  const row = (name: keyof Typed | 'attachments', label: string, control: Html): Html =>
    html`<p><label for="${name}">${label}</label>${control}</p>`;
  const choices = lanes.map((lane) => {
    const isChosen = lanes.length === 1 || typed.lanes.includes(lane);
    return html`<label
      ><input type="checkbox" name="lane" value="${lane}" ${isChosen && 'checked'} /> ${lane}</label
    >`;
  });
  return html`${problem !== undefined && html`<p id="refusal" role="alert">${inline(problem)}</p>`}
    <form class="fields" method="post" action="${action}" enctype="multipart/form-data">
      <input type="hidden" name="seen" value="${typed.seen}" />
      ${row('summary', 'Summary', line('summary', html`maxlength="255" required`))}
      <fieldset>
        <legend>Lane</legend>
        <div class="actions">${choices}</div>
        <p class="quiet">
          The repository to work in.${lanes.length > 1 && ' With several, the ticket is split into parts.'}
        </p>
      </fieldset>
      ${row('description', 'Description, in Markdown', area('description', 8))}
      ${row('criteria', 'Acceptance criteria, one a line', area('criteria', 5))}
      ${row('labels', 'Other labels, if any', line('labels'))}
      ${row('epic', 'Epic, if it has one', line('epic', html`placeholder="PAY-100"`))}
      ${row('attachments', 'Attachments: logs, images or PDFs', html`<input id="attachments" name="attachments" type="file" multiple />`)}
      <p><button>${button}</button></p>
    </form>`;
}
