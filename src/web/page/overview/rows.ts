import { html } from 'hono/html';
import { costOf } from '../../../run/spend.ts';
import type { Entry } from '../../dashboard.ts';
import type { Html } from '../../layout.ts';
import { inline } from '../markdown.ts';
import { badge, ticketPath, withPullRequestLink, type Tone } from '../parts.ts';

/** The ids let a ticket that goes to another list take the focus with it. */
export function ticketRow(
  { key, summary, run, status, lane, note }: Entry,
  tone: Tone,
  { fact, below }: { fact?: string; below?: Html[] } = {},
): Html {
  const spend = run?.budget.spend;
  const cost = spend && spend.calls > spend.unpricedCalls && costOf(spend);
  return html`<li id="ticket-${key}">
    <div class="line">
      <a id="link-${key}" href="${ticketPath(key)}"><strong>${key}</strong> ${summary}</a>
      <span class="facts">
        ${[fact, cost, lane].map((text) => text && html`<span class="quiet">${text}</span>`)}
        ${status !== '' && badge(status, run?.position.stop ? 'bad' : tone)}
      </span>
    </div>
    ${run?.position.state !== 'finished' && html`<p class="quiet brief">${inline(withPullRequestLink(note, run))}</p>`}
    ${below}
  </li>`;
}
