import { stripVTControlCharacters } from 'node:util';
import { html } from 'hono/html';
import type { Story } from '../../reports/overview.ts';
import type { Html } from '../layout.ts';
import { badge, filePath, moment, nothing, output, type Tone } from './parts.ts';

const EVENTS_SHOWN = 300;
const COMMANDS_SHOWN = 20;
const OUTPUT_CHARACTERS = 6000;

type Events = Story['events'];

function toneOf({ kind, data }: Events[number]): Tone {
  const failed =
    (data.passed === false && data.trial === undefined) ||
    data.result === 'failed' ||
    data.outcome === 'rejected' ||
    data.outcome === 'blocked';
  if (failed || kind === 'fault' || kind === 'undelivered') return 'bad';
  if (data.outcome === 'waiting' || data.outcome === 'waived' || kind === 'postponed') return 'warn';
  return kind === 'moved' || kind === 'steered' ? 'busy' : 'plain';
}

/** Newest first. A step that passed with nothing to say, or a gate that was not run, is left to the flow's picture. */
export function timeline(key: string, events: Events): Html {
  const rows = events.flatMap((event, index) => {
    const { at, summary, data } = event;
    if (data.outcome === 'not run') return [];
    if (data.outcome === 'passed' && summary.endsWith(' passed') && !summary.includes(':')) return [];
    return html`<li id="event-${index}" class="${toneOf(event)}">
      ${moment(at)}
      <span
        >${summary}
        ${typeof data.artefact === 'string' && html`<a href="${filePath(key, data.artefact)}" aria-label="Open ${data.artefact}">open</a>`}</span
      >
    </li>`;
  });
  if (rows.length === 0) return nothing('No events are kept for this ticket.');
  return html`<ol class="timeline card">
    ${rows.slice(-EVENTS_SHOWN).toReversed()}
    ${rows.length > EVENTS_SHOWN && html`<li class="quiet"><code>lanekeeper status ${key}</code> has the earlier ones.</li>`}
  </ol>`;
}

/** Newest first, with the end of what each printed. */
export function commandRuns(key: string, events: Events): Html[] {
  return events
    .filter(({ kind }) => kind === 'command')
    .slice(-COMMANDS_SHOWN)
    .toReversed()
    .map((event, index) => {
      const { summary, data, output: printed = '' } = event;
      const step = events.slice(events.indexOf(event)).find(({ kind }) => kind === 'step')?.data;
      const isProof = data.passed === false && step?.step === 'proof' && step.outcome === 'passed';
      const isTrial = data.passed === false && data.trial !== undefined;
      const tone = isProof || isTrial ? 'plain' : data.passed === true ? 'good' : 'bad';
      const name = String(data.artefact);
      const text = stripVTControlCharacters(printed.slice(-OUTPUT_CHARACTERS)).trim();
      return html`<details id="${name}" class="card" ${index === 0 && tone === 'bad' && 'open'}>
        <summary>
          ${badge(String(data.command), tone)} ${summary.replace(/^\S+ /, '')}
          ${isProof && html`<span class="quiet">As it should: this is the code without the change.</span>`}
        </summary>
        ${output(`Output of ${String(data.command)}`, text || 'It printed nothing.')}
        <p><a href="${filePath(key, name)}">The whole output</a></p>
      </details>`;
    });
}
