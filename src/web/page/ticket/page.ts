import { html } from 'hono/html';
import { ticketAddress } from '../../../app/ticket-address.ts';
import { shorten } from '../../../basics/markdown.ts';
import { rowOfTicket, storyOf, type Now, type Story } from '../../../reports/overview.ts';
import type { Run } from '../../../run/run.ts';
import { flowOf, type Rules } from '../../../run/steering/rules.ts';
import type { Ticket } from '../../../run/ticket.ts';
import type { Services } from '../../../steps/support/context.ts';
import { layout, type Html, type Surround } from '../../layout.ts';
import { actionsOn, type Action } from '../../steering/actions.ts';
import { receipt, signInNote, steeringElsewhere, steeringPanel } from '../../steering/panel.ts';
import { stepsIn } from '../../trends.ts';
import { inline } from '../markdown.ts';
import {
  badge,
  nothing,
  outsideLink,
  pullRequestLink,
  section,
  withPullRequestLink,
  type Tone,
} from '../parts.ts';
import { commandRuns } from './commands.ts';
import { conversation } from './conversation.ts';
import { criteriaTable } from './criteria.ts';
import { annotatedDiff } from './diff.ts';
import type { ShownDiff } from './diff-source.ts';
import { exceptions, gateTable } from './gates.ts';
import { planFolds, planVersions } from './plans.ts';
import { progress } from './progress.ts';
import { reviews } from './reviews.ts';
import { spendCard } from './spend.ts';
import { timeline } from './timeline.ts';
import { verdictsOn } from './verdicts.ts';

const NOTE_CHARACTERS = 1500;

export interface PageView {
  services: Services;
  /** Only the local tracker's: any other is where people steer, and its requests are rationed. */
  ticket: Ticket | null;
  surround: Surround;
  maySteer: boolean;
  showsAllComments: boolean;
  wasFiledBefore: boolean;
}

export interface TicketView extends PageView {
  rules: Rules;
  run: Run;
  diff: ShownDiff;
  now: Now;
  agents: Html[];
}

export async function ticketPage(view: TicketView): Promise<Html> {
  const { services, rules, run, ticket, diff, now, agents, surround } = view;
  const { store, config, redact } = services;
  const story = await storyOf(store, run, now);
  const { key, events, gates } = story;
  const summary = ticket ? redact(ticket.summary) : story.summary;
  const flow = flowOf(rules, run);
  const tone = toneOf(run, story);
  const plans = await planVersions(store, run, events);
  const verdicts = await verdictsOn(store, run, diff);
  const saved = ticket && receipt(run, ticket, surround.isPaused);
  const { work } = run.build;
  const { stop, state, trouble } = run.position;
  // The note has only the first line of a stop's reason.
  const note =
    stop && state === 'waiting' && !trouble && !story.doing
      ? shorten(stop.reason, NOTE_CHARACTERS)
      : story.note;

  const listed = (id: string, title: string, items: Html[]): Html | false =>
    items.length > 0 && section(id, title, items, items.length);
  const change = section(
    'change',
    'The change',
    'absent' in diff
      ? nothing(diff.absent)
      : html`${criteriaTable(run, plans.at(-1)?.plan?.criteria ?? [], verdicts)}
        ${!verdicts.isJudged && html`<p class="quiet">The gates have not checked this version yet.</p>`}
        ${annotatedDiff(diff.files, verdicts.findings)}`,
  );
  const planList = listed('plans', 'Plans', planFolds(run, plans));
  const isPlanning = run.position.seen.status === 'inPlanning';

  return layout(
    `${key}: ${summary}`,
    html`${heading(key, summary, view)}
      <p id="facts" class="facts">
        ${badge(ticket?.statusName ?? story.status, tone)}
        ${run.planning.lane !== null && html`<span>Lane <strong>${run.planning.lane}</strong></span>`}
        ${work && html`<span>Branch <code>${run.release.landing ? work.laneBranch : work.branch}</code></span>`}
        ${pullRequestLink(run)} ${homeLink(key, services)}
      </p>
      ${!(saved && story.needsPerson) && html`<p id="note" class="banner ${tone}" role="status">${inline(withPullRequestLink(note, run))}</p>`}
      ${saved} ${exceptions(run, gates)}
      ${run.position.stage !== null && progress(flow, run, stepsIn(events), gates)}
      ${steering(key, actionsOn(flow, run, ticket), view)}
      ${agents.length > 0 && html`<div id="agents" class="card">${agents}</div>`} ${isPlanning && planList}
      ${work && change}
      <div id="more" class="split">
        <div>
          ${gates.length > 0 && section('gates', 'Gates', gateTable(gates))}
          ${listed('reviews', 'Reviews', await reviews(store, run, verdicts.review?.name))}
          ${!isPlanning && planList} ${ticket && conversation(ticket, run, redact, view.showsAllComments)}
          ${listed('output', 'Command output', commandRuns(key, events))}
        </div>
        <aside>${section('spend', 'Reported spend', spendCard(run, story, config.limits.ticketUsd))}</aside>
      </div>
      ${section('timeline', 'Timeline', timeline(run, events))}`,
    { live: true, surround },
  );
}

/** For a ticket that no slot has read yet. It becomes the full page by itself. */
export function unreadPage(key: string, summary: string, view: PageView): Html {
  const { services, ticket, surround } = view;
  return layout(
    key,
    html`${heading(key, services.redact(summary), view)}
      <p id="facts" class="facts">${ticket && badge(ticket.statusName)} ${homeLink(key, services)}</p>
      <p id="note" class="banner plain" role="status">
        ${ticket ? rowOfTicket(ticket).note : 'Not picked up yet.'}
      </p>
      ${steering(key, [], view)}
      ${ticket && conversation(ticket, null, services.redact, view.showsAllComments)}`,
    { live: true, surround },
  );
}

function heading(key: string, summary: string, { wasFiledBefore }: PageView): Html {
  return html`<h1><span class="quiet">${key}</span> ${summary}</h1>
    ${wasFiledBefore && html`<p id="filed" class="banner plain">The same ticket was filed before, so nothing new was filed.</p>`}`;
}

function homeLink(key: string, { config }: Services): Html | null {
  const home = ticketAddress(config.tracker, key);
  return home && outsideLink(home.url, `Open in ${home.tracker}`);
}

function steering(key: string, actions: Action[], { ticket, maySteer, services }: PageView): Html | false {
  if (ticket) return maySteer ? steeringPanel(ticket, actions) : signInNote();
  const home = ticketAddress(services.config.tracker, key);
  return home !== null && steeringElsewhere(actions, home);
}

function toneOf({ position: { stop, state } }: Run, { needsPerson }: Story): Tone {
  if (stop) return 'bad';
  if (needsPerson) return 'warn';
  return ({ active: 'busy', finished: 'good', waiting: 'plain', parked: 'plain' } as const)[state];
}
