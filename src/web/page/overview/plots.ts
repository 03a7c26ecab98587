import { html } from 'hono/html';
import { sum } from '../../../basics/lists.ts';
import { dollars } from '../../../run/spend.ts';
import type { Html } from '../../layout.ts';
import { median, type Trends } from '../../trends.ts';
import { lasting, nothing, type Tone } from '../parts.ts';

const [WIDTH, HEIGHT, TOP, BASE] = [280, 132, 16, 114];
const STAGES_DRAWN = 4;
const TICKETS_DRAWN = 30;

interface Column {
  label: string;
  /** The column in words. */
  text: string;
  /** From the bottom up. */
  parts: [Tone, number][];
}

export function plots(trends: Trends): Html {
  return html`<div class="plots">
    ${[firstAttempts(trends), escalations(trends), stageTimes(trends), costs(trends)]}
  </div>`;
}

function firstAttempts({ days }: Trends): Html {
  const passes = sum(days.map(({ passed }) => passed));
  const all = passes + sum(days.map(({ failed }) => failed));
  const title = 'Passed at the first attempt';
  if (all === 0) return blank(title, 'Nothing has been built yet.');
  const columns = days.map(({ at, passed, failed }): Column => ({
    label: dayOf(at),
    text: `${passed} of ${passed + failed}`,
    parts: [
      ['good', passed],
      ['plain', failed],
    ],
  }));
  return figure(
    title,
    [`${Math.round((100 * passes) / all)}%`, `${passes} of ${all}`],
    columns,
    upright(columns, String),
  );
}

function escalations({ days }: Trends): Html {
  const columns = days.map(({ at, escalations: count }): Column => ({
    label: dayOf(at),
    text: String(count),
    parts: [['bad', count]],
  }));
  const total = String(sum(days.map((day) => day.escalations)));
  if (total === '0') return blank('Escalations', 'There have been none.');
  return figure('Escalations', [total, 'in all'], columns, upright(columns, String));
}

function stageTimes({ stages }: Trends): Html {
  const title = 'Time per stage';
  const [slowest] = stages;
  if (!slowest) return blank(title, 'No stage has run yet.');
  const bars = stages.slice(0, STAGES_DRAWN).map(({ name, medianMs }, index) => {
    const y = 2 + index * 32;
    const width = Math.max(1, Math.round((WIDTH * medianMs) / (slowest.medianMs || 1)));
    return html`<text y="${y + 11}">${name}</text>
      <text x="${WIDTH}" y="${y + 11}" text-anchor="end">${lasting(medianMs)}</text>
      <rect class="busy" y="${y + 16}" width="${width}" height="9" rx="2" />`;
  });
  const rows = stages.map(({ name, medianMs }) => ({ label: name, text: lasting(medianMs) }));
  return figure(title, [lasting(slowest.medianMs), 'in the slowest step'], rows, html`${bars}`);
}

function costs({ merged }: Trends): Html {
  const title = 'Cost per merged ticket';
  const priced = merged.filter(({ spend }) => spend.unpricedCalls === 0);
  if (priced.length === 0)
    return blank(
      title,
      merged.length === 0 ? 'Nothing has been merged yet.' : 'The agents did not report their costs.',
    );
  const columns = priced.slice(-TICKETS_DRAWN).map(({ key, spend }): Column => ({
    label: key,
    text: dollars(spend.usd),
    parts: [['busy', spend.usd]],
  }));
  const unknown = merged.length > priced.length ? `, ${merged.length - priced.length} unknown` : '';
  const typical = dollars(median(priced.map(({ spend }) => spend.usd)));
  return figure(title, [typical, `median of ${priced.length}${unknown}`], columns, upright(columns, dollars));
}

function upright(columns: Column[], format: (value: number) => string): Html {
  const highest = Math.max(...columns.map(({ parts }) => sum(parts.map(([, value]) => value)))) || 1;
  const pitch = WIDTH / Math.max(columns.length, 4);
  const bars = columns.map(({ label, text, parts }, index) => {
    let y = BASE;
    const stack = parts.map(([tone, value]) => {
      const height = ((BASE - TOP) * value) / highest;
      y -= height;
      return html`<rect
        class="${tone}"
        x="${((index + 0.12) * pitch).toFixed(1)}"
        y="${y.toFixed(1)}"
        width="${(pitch * 0.76).toFixed(1)}"
        height="${height.toFixed(1)}"
      />`;
    });
    return html`<g><title>${label}: ${text}</title>${stack}</g>`;
  });
  return html`<path class="rule" d="M0 ${TOP}H${WIDTH}M0 ${BASE}H${WIDTH}" />
    <text y="${TOP - 5}">${format(highest)}</text>
    ${bars}
    <text y="${HEIGHT - 3}">${columns[0]?.label}</text>
    ${columns.length > 1 && html`<text x="${Math.round(pitch * columns.length)}" y="${HEIGHT - 3}" text-anchor="end">${columns.at(-1)?.label}</text>`}`;
}

function figure(
  title: string,
  [value, detail]: [string, string],
  rows: Omit<Column, 'parts'>[],
  drawing: Html,
): Html {
  return html`<figure class="card">
    <figcaption>
      <h3>${title}</h3>
      <span class="figure">${value}</span> <span class="quiet">${detail}</span>
    </figcaption>
    <svg
      viewBox="0 0 ${WIDTH} ${HEIGHT}"
      role="img"
      aria-label="${title}: ${value}, ${detail}. A table follows."
    >
      ${drawing}
    </svg>
    <details>
      <summary>As a table</summary>
      <table aria-label="${title}">
        ${rows.map(
          ({ label, text }) =>
            html`<tr>
              <th scope="row">${label}</th>
              <td>${text}</td>
            </tr>`,
        )}
      </table>
    </details>
  </figure>`;
}

function blank(title: string, why: string): Html {
  return html`<figure class="card">
    <figcaption><h3>${title}</h3></figcaption>
    ${nothing(why)}
  </figure>`;
}

function dayOf(at: number): string {
  return new Date(at).toUTCString().slice(5, 11).replace(/^0/, '');
}
