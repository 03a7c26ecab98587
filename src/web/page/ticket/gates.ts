import { html } from 'hono/html';
import { NOT_REACHED, type NamedResult } from '../../../reports/gates.ts';
import { stepWords } from '../../../reports/step-words.ts';
import type { GateResult } from '../../../run/parts/review.ts';
import type { Run } from '../../../run/run.ts';
import type { Html } from '../../layout.ts';
import { inline } from '../markdown.ts';
import { badge, type Tone } from '../parts.ts';

export const RESULT_TONES: Readonly<Record<GateResult['result'], Tone>> = {
  passed: 'good',
  failed: 'bad',
  waived: 'warn',
  'not run': 'plain',
};

export function gateTable(results: NamedResult[]): Html {
  const rows = results.map(
    ({ name, result, reason }) =>
      html`<tr>
        <th scope="row">${stepWords(name).label}</th>
        <td>${badge(result, RESULT_TONES[result])}</td>
        <td>${inline(reason)}</td>
      </tr>`,
  );
  return html`<div class="card">
    <table class="words stacks gates" aria-label="Each gate's result">
      ${rows}
    </table>
  </div>`;
}

/** What a reader would take for checked unless told: who waived what, and the gates that had nothing to run. */
export function exceptions({ decisions, review }: Run, results: NamedResult[]): Html {
  const waivers = decisions.overrides.map(({ author, gate, commit, reason, scope }) => {
    const what =
      gate === undefined ? 'the findings' : html`the findings of <strong>${stepWords(gate).label}</strong>`;
    const hasLapsed = scope === null || (review.judged !== null && scope !== review.judged.scope);
    return html`<p>
      <strong>${author} waived</strong> ${what} on commit <code>${commit.slice(0, 8)}</code>:
      ${inline(reason)}
      ${hasLapsed && html`<span class="quiet">It does not cover the work as it is now.</span>`}
    </p>`;
  });
  const notRun = results
    .filter(({ result, reason }) => result === 'not run' && reason !== NOT_REACHED)
    .map(({ name }) => stepWords(name).label);
  return html`${waivers.length > 0 && html`<div id="waived" class="banner warn">${waivers}</div>`}
  ${notRun.length > 0 && html`<p id="not-run" class="banner plain"><strong>Not run:</strong> ${notRun.join(', ')}. <a href="#gates">See why</a></p>`}`;
}
