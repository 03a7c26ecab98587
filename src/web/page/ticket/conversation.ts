import { html } from 'hono/html';
import { shorten } from '../../../basics/markdown.ts';
import type { Redact } from '../../../redaction/redact-all.ts';
import { redactTicket } from '../../../redaction/redact-ticket.ts';
import type { Run } from '../../../run/run.ts';
import type { Ticket } from '../../../run/ticket.ts';
import type { Html } from '../../layout.ts';
import { inline, prose } from '../markdown.ts';
import { moment, section, ticketPath, withPullRequestLink } from '../parts.ts';

const COMMENTS_SHOWN = 30;

/** With the local tracker there is no other place to read these. Newest first. */
export function conversation(ticket: Ticket, run: Run | null, redact: Redact, showsAll: boolean): Html {
  const { description, criteriaField, comments } = redactTicket(ticket, redact);
  const shown = showsAll ? comments : comments.slice(-COMMENTS_SHOWN);
  const said = shown.toReversed().map(({ id, author, at, body, marker }, index) => {
    const text = withPullRequestLink(body, run);
    const opening = text.split('\n', 1).join('').replaceAll('**', '');
    return html`<details
      id="comment-${id}"
      class="card"
      ${index === 0 && !marker?.startsWith('plan-') && 'open'}
    >
      <summary class="brief">
        <strong>${author.name}</strong> ${moment(at)}
        <span class="quiet">${inline(shorten(opening, 400))}</span>
      </summary>
      ${prose(text)}
    </details>`;
  });
  const earlier =
    shown.length < comments.length &&
    html`<p id="earlier">
      These are the last ${shown.length} of ${comments.length} comments.
      <a href="${ticketPath(ticket.key)}?comments=all#conversation">Show them all</a>
    </p>`;
  return section(
    'conversation',
    'Comments and description',
    html`${said} ${earlier}
      <details id="description" class="card" ${said.length === 0 && 'open'}>
        <summary><strong>Description</strong></summary>
        ${prose(description)}
        ${
          criteriaField.text !== '' &&
          html`<h3>Acceptance criteria</h3>
            ${prose(criteriaField.text)}`
        }
      </details>`,
  );
}
