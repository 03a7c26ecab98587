import { html } from 'hono/html';
import type { NamedResult } from '../../reports/gates.ts';
import type { GateResult } from '../../run/parts/review.ts';
import type { Html } from '../layout.ts';
import { badge, type Tone } from './parts.ts';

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
        <th scope="row">${name}</th>
        <td>${badge(result, RESULT_TONES[result])}</td>
        <td>${reason}</td>
      </tr>`,
  );
  return html`<div class="card">
    <table class="gates" aria-label="Each gate's result">
      ${rows}
    </table>
  </div>`;
}
