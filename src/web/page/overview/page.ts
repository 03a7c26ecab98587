import { html } from 'hono/html';
import { countOf } from '../../../basics/markdown.ts';
import { costOf, dollars } from '../../../run/spend.ts';
import type { Dashboard, Entry } from '../../dashboard.ts';
import { layout, type Html, type Surround } from '../../layout.ts';
import { TREND_DAYS, type Trends } from '../../trends.ts';
import { badge, gauge, lasting, moment, nothing, section, ticketPath } from '../parts.ts';
import { listPath, searchForm, type State } from './list.ts';
import { plots } from './plots.ts';
import { ticketRow } from './rows.ts';

const ROWS_SHOWN = 100;

export interface OverviewView {
  dashboard: Dashboard;
  /** The tickets that need a person, longest wait first. */
  waits: { entry: Entry; waitedMs: number }[];
  trends: Trends;
  surround: Surround;
  polledAt: number | null;
  ticketUsd: number;
  agentsOn: (key: string) => Html[];
}

export function overviewPage(view: OverviewView): Html {
  const { dashboard, waits, trends, surround, agentsOn } = view;
  const needs = waits.map(({ entry, waitedMs }) => ticketRow(entry, 'warn', { fact: waiting(waitedMs) }));
  const working = dashboard.working.map((entry) => ticketRow(entry, 'busy', { below: agentsOn(entry.key) }));
  const queued = dashboard.queued.map((entry) => ticketRow(entry, 'plain'));
  const resting = dashboard.resting
    .filter(({ run }) => run?.position.state === 'waiting')
    .map((entry) => ticketRow(entry, 'plain'));
  const finished = trends.lastFinished
    .filter(({ key }) => !dashboard.queued.some((entry) => entry.key === key))
    .map((entry) => ticketRow(entry, 'good'));
  return layout(
    needs.length > 0 ? `(${needs.length}) Overview` : 'Overview',
    html`<h1 class="unseen">Overview</h1>
      ${searchForm()}
      <div class="split">
        <div>
          ${list('needs', 'Needs a person', needs, 'Nothing needs you.')}
          ${list('working', 'Working', working, 'Nothing is being worked on.')}
          ${list('queue', 'Queue, in pick order', queued, 'Nothing waits for a slot.')}
          ${resting.length > 0 && list('resting', 'Waiting for checks or other tickets', resting)}
        </div>
        <aside>${spend(view)} ${workers(view)}</aside>
      </div>
      ${section('trends', `The last ${TREND_DAYS} days`, plots(trends))}
      ${finished.length > 0 && section('finished', 'Last finished', rowList(finished, 'finished', 'All finished tickets'))}`,
    { live: true, surround },
  );
}

function waiting(ms: number): string {
  return `waiting ${ms < 120_000 ? `${ms < 60_000 ? 'under ' : ''}1 min` : lasting(ms)}`;
}

function list(state: State, title: string, rows: Html[], whenEmpty = ''): Html {
  const more = rows.length > ROWS_SHOWN && `And ${rows.length - ROWS_SHOWN} more`;
  const content = rows.length === 0 ? nothing(whenEmpty) : rowList(rows.slice(0, ROWS_SHOWN), state, more);
  return section(state, title, content, rows.length);
}

function rowList(rows: Html[], state: State, more: string | false): Html {
  return html`<ol class="tickets card">
    ${rows} ${more && html`<li><a class="more" href="${listPath({ state })}">${more}</a></li>`}
  </ol>`;
}

function spend({ dashboard, ticketUsd }: OverviewView): Html {
  const { usd, ceilingUsd, unpricedCalls } = dashboard.today;
  const open = [...dashboard.needsPerson, ...dashboard.working, ...dashboard.queued].flatMap(
    ({ run }) => run ?? [],
  );
  const [dearest] = open
    .map(({ key, budget }) => ({ key, used: { ...budget.spend, usd: budget.spend.usd - budget.budgetFrom } }))
    .toSorted((a, b) => b.used.usd - a.used.usd);
  return section(
    'spend',
    'Reported spend',
    html`<div class="card">
      <p>
        <span class="figure">${costOf(dashboard.today)}</span>
        <span class="quiet">of ${dollars(ceilingUsd)} today (UTC)</span>
      </p>
      ${gauge("Share of the day's ceiling", usd, ceilingUsd)}
      ${
        dearest &&
        dearest.used.usd > 0 &&
        html`<p class="quiet">
            Most used: <a href="${ticketPath(dearest.key)}">${dearest.key}</a>, ${costOf(dearest.used)} of
            ${dollars(ticketUsd)}
          </p>
          ${gauge(`Share of the ceiling of ${dearest.key}`, dearest.used.usd, ticketUsd)}`
      }
      ${unpricedCalls > 0 && html`<p class="quiet">${countOf(unpricedCalls, 'agent call')} today reported no cost. Only reported costs count towards a ceiling.</p>`}
    </div>`,
  );
}

function workers({ dashboard, surround, polledAt }: OverviewView): Html {
  const { paused, slotsInUse, slots, workers: fleet } = dashboard;
  const pace = paused ? badge('Paused', 'warn') : badge('Running', 'good');
  const row = (name: string, state: Html, lines: (Html | string)[]): Html =>
    html`<li>
      <div class="line"><strong>${name}</strong> ${state}</div>
      ${lines.map((line) => html`<p class="quiet">${line}</p>`)}
    </li>`;
  const rows = fleet?.map((worker) =>
    row(worker.name, pace, [
      `${worker.tickets.length} of ${worker.slots} slots in use`,
      `${worker.leads ? 'Polls, and serves' : 'Serves'} ${worker.lanes?.join(', ') ?? 'every lane'}`,
      ...worker.tickets.map(({ key }) => html`<a href="${ticketPath(key)}"><strong>${key}</strong></a>`),
    ]),
  ) ?? [
    row('This machine', surround.isFailing ? badge('Failing', 'bad') : pace, [
      `${slotsInUse} of ${slots} slots in use`,
      polledAt === null ? 'No poll has succeeded yet' : html`Last poll ${moment(polledAt)}`,
    ]),
  ];
  return section(
    'workers',
    'Workers',
    html`<ul class="tickets card">
      ${rows}
    </ul>`,
  );
}
