import { html } from 'hono/html';
import { dollars } from '../../run/spend.ts';
import type { Dashboard, Entry } from '../dashboard.ts';
import type { Health } from '../health.ts';
import { layout, type Html } from '../layout.ts';
import { TREND_DAYS, type Trends } from '../trends.ts';
import { badge, cost, gauge, moment, nothing, section, ticketPath, type Tone } from './parts.ts';
import { plots } from './plots.ts';

export const ROWS_SHOWN = 100;

export interface OverviewView {
  dashboard: Dashboard;
  trends: Trends;
  health: Health;
  polledAt: number | null;
  ticketUsd: number;
  hasForm: boolean;
  agentsOn: (key: string) => Html[];
}

export function overviewPage(view: OverviewView): Html {
  const { dashboard, trends, health } = view;
  const { needsPerson, working, queued, resting } = dashboard;
  const list = (entries: Entry[], tone: Tone, whenEmpty = ''): Html =>
    entries.length === 0 ? nothing(whenEmpty) : tickets(entries, tone, view);
  return layout(
    needsPerson.length > 0 ? `(${needsPerson.length}) Overview` : 'Overview',
    html`<h1 class="unseen">Overview</h1>
      ${health.problem !== null && html`<p id="health" class="banner bad" role="alert"><strong>${health.problem}</strong> ${health.cause}</p>`}
      ${dashboard.paused && html`<p id="paused" class="banner warn"><strong>Paused.</strong> Tickets in hand go on until they wait; no others are taken.</p>`}
      <div class="split">
        <div>
          ${section('needs', 'Needs a person', list(needsPerson, 'warn', 'Nothing needs you.'), needsPerson.length)}
          ${section('working', 'Working', list(working, 'busy', 'Nothing is being worked on.'), working.length)}
          ${section('queue', 'Queue, in pick order', list(queued, 'plain', 'Nothing waits for a slot.'), queued.length)}
          ${resting.length > 0 && section('resting', 'Blocked or left alone', list(resting, 'plain'), resting.length)}
        </div>
        <aside>${spend(view)} ${workers(view)}</aside>
      </div>
      ${section('trends', `The last ${TREND_DAYS} days`, plots(trends))}
      ${trends.lastFinished.length > 0 && section('finished', 'Last finished', list(trends.lastFinished, 'good'))}`,
    { live: true },
  );
}

function tickets(entries: Entry[], tone: Tone, { agentsOn }: OverviewView): Html {
  const rows = entries.slice(0, ROWS_SHOWN).map(
    ({ key, summary, run, status, lane, note }) =>
      html`<li id="${tone}-${key}">
        <div class="line">
          <a href="${ticketPath(key)}"><strong>${key}</strong> ${summary}</a>
          <span class="facts">
            ${run && run.budget.spend.calls > run.budget.spend.unpricedCalls && html`<span class="quiet">${cost(run.budget.spend)}</span>`}
            ${lane !== null && html`<span class="quiet">${lane}</span>`}
            ${badge(status, run?.position.stop ? 'bad' : tone)}
          </span>
        </div>
        ${run?.position.state !== 'finished' && html`<p class="quiet">${note}</p>`}
        ${tone === 'busy' && agentsOn(key)}
      </li>`,
  );
  return html`<ol class="tickets card">
    ${rows}
    ${entries.length > ROWS_SHOWN && html`<li class="quiet">And ${entries.length - ROWS_SHOWN} more. <code>lanekeeper status</code> lists them all.</li>`}
  </ol>`;
}

function spend({ dashboard, ticketUsd }: OverviewView): Html {
  const { usd, ceilingUsd } = dashboard.today;
  const open = [...dashboard.needsPerson, ...dashboard.working, ...dashboard.queued].flatMap(
    ({ run }) => run ?? [],
  );
  const [dearest] = open
    .map(({ key, budget }) => ({ key, used: budget.spend.usd - budget.budgetFrom }))
    .toSorted((a, b) => b.used - a.used);
  return section(
    'spend',
    'Reported spend',
    html`<div class="card">
      <p>
        <span class="figure">${dollars(usd)}</span>
        <span class="quiet">of ${dollars(ceilingUsd)} today (UTC)</span>
      </p>
      ${gauge("Share of the day's ceiling", usd, ceilingUsd)}
      ${
        dearest &&
        dearest.used > 0 &&
        html`<p class="quiet">
            Most used: <a href="${ticketPath(dearest.key)}">${dearest.key}</a>, ${dollars(dearest.used)} of
            ${dollars(ticketUsd)}
          </p>
          ${gauge(`Share of the ceiling of ${dearest.key}`, dearest.used, ticketUsd)}`
      }
      ${open.some((run) => run.budget.spend.unpricedCalls > 0) && html`<p class="quiet">Some calls reported no cost, and are not counted.</p>`}
    </div>`,
  );
}

function workers({ dashboard, health, polledAt, hasForm }: OverviewView): Html {
  const { paused, working, slots, workers: fleet } = dashboard;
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
    row('This machine', health.problem === null ? pace : badge('Failing', 'bad'), [
      `${working.length} of ${slots} slots in use`,
      polledAt === null ? 'No poll has succeeded yet' : html`Last poll ${moment(polledAt)}`,
    ]),
  ];
  return section(
    'workers',
    'Workers',
    html`<ul class="tickets card">
        ${rows}
      </ul>
      <form class="actions" method="post" action="${paused ? '/resume' : '/pause'}">
        <button id="pause" class="second">${paused ? 'Resume' : 'Pause'}</button>
        ${hasForm && html`<a class="button second" href="/submit">New ticket</a>`}
      </form>`,
  );
}
