import { html } from 'hono/html';
import type { Story } from '../../../reports/overview.ts';
import { roleWords } from '../../../reports/step-words.ts';
import type { Run } from '../../../run/run.ts';
import { costOf, dollars } from '../../../run/spend.ts';
import type { Html } from '../../layout.ts';
import { gauge } from '../parts.ts';

export function spendCard({ budget }: Run, { spend, spendByRole }: Story, ticketUsd: number): Html {
  const cost = (spent: Story['spend']): string => costOf({ ...spent, usd: spent.usd ?? 0 });
  const ceilingUsd = budget.budgetFrom + ticketUsd;
  const rows = Object.entries(spendByRole).map(
    ([role, spent]) =>
      html`<tr>
        <th scope="row">${roleWords(role)} ×${spent.calls}</th>
        <td>${cost(spent)}</td>
      </tr>`,
  );
  return html`<div class="card">
    <p><span class="figure">${cost(spend)}</span> <span class="quiet">of ${dollars(ceilingUsd)}</span></p>
    ${gauge("Share of the ticket's ceiling", spend.usd ?? 0, ceilingUsd)}
    <table aria-label="Spend by role">
      ${rows}
    </table>
  </div>`;
}
