import { html } from 'hono/html';
import type { Review } from '../../../gates/critic/review-score.ts';
import type { Store } from '../../../ports/store.ts';
import { roleWords } from '../../../reports/step-words.ts';
import type { ReviewEntry } from '../../../run/parts/history.ts';
import type { Run } from '../../../run/run.ts';
import type { Html } from '../../layout.ts';
import { inline, prose } from '../markdown.ts';
import { badge, documentFold } from '../parts.ts';
import { findingItem } from './findings.ts';
import { gradedReview } from './verdicts.ts';

const VERDICT_TONES = { pass: 'good', fail: 'bad', escalate: 'warn' } as const;

/** Newest first. A panel's members share one report. `current` names the review whose findings the diff shows. */
export function reviews(
  store: Pick<Store, 'artefact'>,
  run: Run,
  current: string | undefined,
): Promise<Html[]> {
  const names = [...new Set(run.history.reviews.map(({ name }) => name))].toReversed();
  return Promise.all(
    names.map(async (name, index) => {
      const entries = run.history.reviews.filter((entry) => entry.name === name);
      const graded = await gradedReview(store, run, name);
      const report = graded ? null : await store.artefact(run.id, name);
      const content = graded ? grading(graded, name === current) : report === null ? null : prose(report);
      const title = html`${report !== null && html`<span class="quiet">Panel:</span> `}${entries.map(verdictOf)}
        <span class="quiet"
          >round ${entries[0]?.round}, commit <code>${entries[0]?.commit.slice(0, 8)}</code></span
        >`;
      const isDecisive = index === 0 && entries.some(({ verdict }) => verdict !== 'pass');
      return documentFold(
        { key: run.key, id: name, name, isOpen: isDecisive || name === current },
        title,
        content,
      );
    }),
  );
}

function verdictOf({ reviewer, verdict, total }: ReviewEntry): Html {
  return html`<strong>${roleWords(reviewer)}</strong>
    ${badge(total === null ? verdict : `${verdict} ${total}/10`, VERDICT_TONES[verdict])} `;
}

function grading(review: Review, isCurrent: boolean): Html {
  const { scores, total, threshold, reasons, escalate, criteria, findings } = review;
  const rows = scores.map(
    ({ name, given, capped, max, floor }) =>
      html`<tr>
        <th scope="row">${name}</th>
        <td>${given}/${max}</td>
        <td class="${capped < floor && 'short'}">${capped}/${max}</td>
        <td>${floor}</td>
      </tr>`,
  );
  return html`${escalate !== null && prose(`**The critic asks for a person.** ${escalate}`)}
    ${
      rows.length > 0 &&
      html`<table class="scores">
        <tr>
          <th scope="col">Dimension</th>
          <th scope="col">Given</th>
          <th scope="col">Counted</th>
          <th scope="col">Needs</th>
        </tr>
        ${rows}
        <tr>
          <th scope="row">Total</th>
          <td></td>
          <td class="${total < threshold && 'short'}">${total}/10</td>
          <td>${threshold}</td>
        </tr>
      </table>`
    }
    ${reasons.length > 0 && html`<p class="quiet">${inline(reasons.join(' '))}</p>`}
    <ul class="points">
      ${findings.map((finding) => findingItem(finding, isCurrent))}
      ${!isCurrent && criteria.map(({ id, text, met, evidence }) => html`<li>${badge(`${id} ${met ? 'met' : 'not met'}`, met ? 'good' : 'bad')} ${inline(text)} <span class="quiet">${inline(evidence)}</span></li>`)}
    </ul>`;
}
