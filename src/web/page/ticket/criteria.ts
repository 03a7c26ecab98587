import { html } from 'hono/html';
import { asChanged, PROOF_HEADINGS, proofCells } from '../../../gates/proof/shown.ts';
import { correctionOf } from '../../../reports/corrections.ts';
import type { Criterion } from '../../../run/plan.ts';
import { correctionsOf } from '../../../run/planning/corrections.ts';
import type { Run } from '../../../run/run.ts';
import type { Html } from '../../layout.ts';
import { inline } from '../markdown.ts';
import { badge } from '../parts.ts';
import type { Verdicts } from './verdicts.ts';

/** The pull request's table, with the critic's answer beside each criterion and each of a person's corrections. */
export function criteriaTable(run: Run, planned: Criterion[], { review }: Verdicts): Html | false {
  const criteria = [...correctionsOf(run), ...(planned.length > 0 ? planned : (review?.criteria ?? []))];
  const rows = criteria.map(({ id, text }) => {
    const answer = review?.criteria.find((one) => one.id === id);
    const cells = answer ? proofCells(answer.tests ?? []) : ['', '', ''];
    const verdict = answer
      ? html`${badge(answer.met ? 'met' : 'not met', answer.met ? 'good' : 'bad')}
          <span class="quiet">${inline(answer.evidence)}</span>`
      : badge(review ? 'not confirmed' : 'not reviewed');
    return html`<tr>
      <th scope="row"><strong>${id}</strong>${asChanged(correctionOf(run, id))} ${inline(text)}</th>
      <td data-heading="Critic">${verdict}</td>
      ${cells.map((cell, index) => html`<td data-heading="${PROOF_HEADINGS[index]}">${inline(cell)}</td>`)}
    </tr>`;
  });
  return (
    rows.length > 0 &&
    html`<div id="criteria" class="card">
      <table class="words stacks" aria-label="Acceptance criteria">
        <tr class="headings">
          ${['Criterion', 'Critic', ...PROOF_HEADINGS].map((heading) => html`<th scope="col">${heading}</th>`)}
        </tr>
        ${rows}
      </table>
      <p class="quiet">Before and After: how those tests did without the change, and with it.</p>
    </div>`
  );
}
