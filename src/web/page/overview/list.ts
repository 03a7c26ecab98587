import { html } from 'hono/html';
import * as z from 'zod';
import { countOf } from '../../../basics/markdown.ts';
import type { Entry } from '../../dashboard.ts';
import { layout, type Html, type Surround } from '../../layout.ts';
import { nothing, type Tone } from '../parts.ts';
import { ticketRow } from './rows.ts';

const PAGE_SIZE = 25;

const State = z.enum(['needs', 'working', 'queue', 'resting', 'aside', 'finished']);
export type State = z.infer<typeof State>;

const STATES: Record<State, { label: string; tone: Tone }> = {
  needs: { label: 'Needs a person', tone: 'warn' },
  working: { label: 'Working', tone: 'busy' },
  queue: { label: 'Queued', tone: 'plain' },
  resting: { label: 'Waiting for checks or other tickets', tone: 'plain' },
  aside: { label: 'Cancelled or moved away', tone: 'plain' },
  finished: { label: 'Finished', tone: 'good' },
};

export const ListQuery = z.object({
  q: z.string().trim().catch(''),
  state: State.or(z.literal('')).catch(''),
  lane: z.string().catch(''),
  page: z.coerce.number().int().min(1).catch(1),
});
export type ListQuery = z.infer<typeof ListQuery>;

export type Listed = Entry & { state: State };

export function listPath(query: Partial<ListQuery>): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value !== '') search.set(name, String(value));
  return `/tickets?${search.toString()}`;
}

export function searchForm(q = '', filters: Html[] = []): Html {
  return html`<form id="search" class="actions" role="search" action="/tickets">
    <input
      id="q"
      type="search"
      name="q"
      value="${q}"
      aria-label="Search tickets"
      placeholder="Search by key or title"
    />
    ${filters}
    <button class="second">Search</button>
  </form>`;
}

/** `tickets` are newest first. */
export function listPage(tickets: Listed[], query: ListQuery, lanes: string[], surround: Surround): Html {
  const found = matching(tickets, query);
  const pages = Math.max(Math.ceil(found.length / PAGE_SIZE), 1);
  const page = Math.min(query.page, pages);
  const rows = found
    .slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)
    .map((ticket) => ticketRow(ticket, STATES[ticket.state].tone));
  const turn = (to: number, text: string): Html | false =>
    to >= 1 &&
    to <= pages &&
    html`<a class="button second" href="${listPath({ ...query, page: to })}">${text}</a>`;
  const everyLane = new Set([...lanes, ...tickets.flatMap(({ lane }) => lane ?? [])]);
  const filters = [
    choice(
      'state',
      query.state,
      State.options.map((state) => [state, STATES[state].label]),
    ),
    choice(
      'lane',
      query.lane,
      [...everyLane].map((lane) => [lane, lane]),
    ),
  ];
  return layout(
    'All tickets',
    html`<h1>All tickets</h1>
      ${searchForm(query.q, filters)}
      <p id="found" class="quiet" role="status">${countOf(found.length, 'ticket')}, newest first</p>
      ${
        rows.length === 0
          ? nothing('No ticket matches.')
          : html`<ol class="tickets card">
              ${rows}
            </ol>`
      }
      ${
        pages > 1 &&
        html`<nav class="actions" aria-label="Pages">
          ${turn(page - 1, 'Previous')} <span>Page ${page} of ${pages}</span> ${turn(page + 1, 'Next')}
        </nav>`
      }`,
    { surround },
  );
}

/** Every word must occur, in any letter case and with or without accents. A ticket whose key was typed comes first. */
function matching(tickets: Listed[], { q, state, lane }: ListQuery): Listed[] {
  const plain = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
  const words = plain(q).split(/\s+/);
  const isNamed = ({ key }: Listed): number => Number(plain(key) === plain(q));
  return tickets
    .filter((ticket) => (state === '' || ticket.state === state) && (lane === '' || ticket.lane === lane))
    .filter(({ key, summary, status }) =>
      words.every((word) => plain(`${key} ${summary} ${status}`).includes(word)),
    )
    .toSorted((a, b) => isNamed(b) - isNamed(a));
}

function choice(name: 'state' | 'lane', chosen: string, options: [string, string][]): Html {
  return html`<select name="${name}" aria-label="Filter by ${name}">
    <option value="">Any ${name}</option>
    ${options.map(([value, label]) => html`<option value="${value}" ${value === chosen && 'selected'}>${label}</option>`)}
  </select>`;
}
