import { html } from 'hono/html';
import type { Run } from '../../run/run.ts';
import type { Ticket } from '../../run/ticket.ts';
import type { Html } from '../layout.ts';
import { inline } from '../page/markdown.ts';
import { outsideLink, ticketPath } from '../page/parts.ts';
import { HOW_TO_SIGN_IN } from '../sign-in.ts';
import { COMMANDS, notYetRead, type Action } from './actions.ts';

const COMMENT_HELP =
  'While a plan waits, a comment asks for a new version. Later, it is advice for the next retry.';

export function isCancelled({ status, moves }: Ticket): boolean {
  return status === null && moves.length > 0;
}

/** Lanekeeper's own account would stand in the tracker for whoever pressed a button, so there people act themselves. */
export function steeringElsewhere(actions: Action[], home: { tracker: string; url: string }): Html | false {
  const rows = actions.map(
    ({ name, label, asks }) =>
      html`<li>${label}: <code>${COMMANDS[name]}${asks?.isRequired && ' REASON'}</code></li>`,
  );
  return (
    rows.length > 0 &&
    html`<div id="steer" class="card">
      <p>
        To act, ${outsideLink(home.url, `comment in ${home.tracker}`)}, so that it is recorded under your
        name.
      </p>
      <ul>
        ${rows}
      </ul>
    </div>`
  );
}

export function signInNote(): Html {
  return html`<p id="steer" class="card">${inline(HOW_TO_SIGN_IN)}</p>`;
}

/** The buttons and the comment box of a local ticket. */
export function steeringPanel(ticket: Ticket, actions: Action[]): Html {
  const path = ticketPath(ticket.key);
  // By this the server tells a second click from a second comment.
  const after = html`<input type="hidden" name="after" value="${ticket.comments.at(-1)?.at ?? 0}" />`;
  const form = (name: string, content: Html, seen = ''): Html =>
    html`<form id="${name}-form" method="post" action="${path}/${name}">
      ${after}<input type="hidden" name="seen" value="${seen}" />${content}
    </form>`;
  const fold = (name: string, label: string, content: Html): Html =>
    html`<details id="${name}-fold">
      <summary class="button second">${label}…</summary>
      ${content}
    </details>`;

  const buttons = actions.map(({ name, label, seen, asks }) => {
    if (!asks)
      return form(name, html`<button class="${name !== 'approve' && 'second'}">${label}</button>`, seen);
    const fields = html`<label for="${name}-text">${asks.label}</label>
      <textarea id="${name}-text" name="text" rows="2" data-draft ${asks.isRequired && 'required'}></textarea>
      <button>${asks.button}</button>`;
    return fold(name, label, form(name, fields, seen));
  });
  const confirmation = html`<p>Work on it stops. Its commits are kept, and a pull request stays open.</p>
    <button>Cancel ${ticket.key}</button>`;
  const edit = html`<a class="button second" href="${path}/edit">Edit</a>`;
  const all = isCancelled(ticket)
    ? [form('reopen', html`<button>Open it again</button>`), edit]
    : [...buttons, edit, fold('cancel', 'Cancel the ticket', form('cancel', confirmation))];

  return html`<div id="steer" class="card">
    ${ticket.status !== 'done' && html`<div id="buttons" class="actions">${all}</div>`}
    ${form(
      'comment',
      html`<label for="comment">Comment</label>
        <textarea
          id="comment"
          name="text"
          rows="2"
          required
          data-draft
          aria-describedby="comment-help"
        ></textarea>
        <div class="line">
          <p id="comment-help" class="quiet">
            ${ticket.status !== 'done' && !isCancelled(ticket) && COMMENT_HELP}
          </p>
          <button class="second">Add the comment</button>
        </div>`,
    )}
  </div>`;
}

/** Until a slot is free, or while Lanekeeper is paused, a button would otherwise seem to have done nothing. */
export function receipt(run: Run, ticket: Ticket, isPaused: boolean): Html | false {
  const { hasComments, commands, isMoved } = notYetRead(run, ticket);
  if (!hasComments && !isMoved) return false;
  const isApproved = commands.includes('approve') || (isMoved && ticket.status === 'planApproved');
  const what = isApproved ? 'approval' : isMoved ? 'change' : commands.length > 0 ? 'request' : 'comment';
  const when = isPaused ? 'when you press Resume' : 'as soon as Lanekeeper gets to this ticket';
  return html`<p id="receipt" class="banner busy" role="status">
    <strong>Your ${what} is saved.</strong> It takes effect ${when}.
  </p>`;
}
