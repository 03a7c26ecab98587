import { stripVTControlCharacters } from 'node:util';
import { html } from 'hono/html';
import type { RunEvent } from '../../../ports/store.ts';
import type { Story } from '../../../reports/overview.ts';
import type { Html } from '../../layout.ts';
import { badge, filePath, type Tone } from '../parts.ts';

const COMMANDS_SHOWN = 20;
const OUTPUT_CHARACTERS = 6000;

/** The tests are meant to fail on the code without the change, and on a mutant. */
export function commandWords(events: RunEvent[], index: number): { text: string; tone: Tone } {
  const { summary = '', data = {} } = events[index] ?? {};
  if (data.passed === true) return { text: summary, tone: 'plain' };
  // Release 0.1.0 did not note which run was the one without the change.
  const step = events.slice(index).find(({ kind }) => kind === 'step')?.data;
  const isExpected =
    typeof data.trial === 'string'
      ? /^(without the change|mutant)/.test(data.trial)
      : step?.step === 'proof' && step.outcome === 'passed';
  if (isExpected) return { text: summary.replace(' failed on ', ' failed, as expected, on '), tone: 'plain' };
  return { text: summary, tone: data.trial === undefined ? 'bad' : 'warn' };
}

/** Newest first, with the end of what each printed. */
export function commandRuns(key: string, events: Story['events']): Html[] {
  return [...events.entries()]
    .filter(([, { kind }]) => kind === 'command')
    .slice(-COMMANDS_SHOWN)
    .toReversed()
    .map(([at, { data, output = '' }], index) => {
      const { text, tone } = commandWords(events, at);
      const [name, command] = [String(data.artefact), String(data.command)];
      const printed = stripVTControlCharacters(output.slice(-OUTPUT_CHARACTERS)).trim();
      return html`<details id="${name}" class="card" ${index === 0 && tone === 'bad' && 'open'}>
        <summary>
          ${badge(command, data.passed === true ? 'good' : tone)} ${text.replace(/^\S+ /, '')}
        </summary>
        <div class="output" tabindex="0" role="group" aria-label="Output of ${command}">
          <pre>${printed || 'It printed nothing.'}</pre>
        </div>
        <p><a href="${filePath(key, name)}">The whole output</a></p>
      </details>`;
    });
}
