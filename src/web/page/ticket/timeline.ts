import { html } from 'hono/html';
import type { RunEvent } from '../../../ports/store.ts';
import { roleWords, stepWords } from '../../../reports/step-words.ts';
import type { Run } from '../../../run/run.ts';
import type { Html } from '../../layout.ts';
import { inline } from '../markdown.ts';
import { filePath, moment, nothing, withPullRequestLink, type Tone } from '../parts.ts';
import { commandWords } from './commands.ts';

const EVENTS_SHOWN = 300;
const STEP_LINE =
  /^(\w+) (passed|failed|waived|not run|rejected|blocked|waiting|left no result|left for later)(?:: ([^]*))?$/;

/** Newest first. A step that passed with nothing to say, or a gate that was not run, is left to the table of gates. */
export function timeline(run: Run, events: RunEvent[]): Html {
  const rows = events.flatMap((event, index) => {
    const { at, data } = event;
    const told = event.kind === 'command' ? commandWords(events, index) : wordsFor(event);
    if (!told) return [];
    return html`<li id="event-${index}" class="${told.tone}">
      ${moment(at)}
      <span
        >${inline(withPullRequestLink(told.text, run))}
        ${typeof data.artefact === 'string' && html`<a href="${filePath(run.key, data.artefact)}" aria-label="Open ${data.artefact}">open</a>`}</span
      >
    </li>`;
  });
  if (rows.length === 0) return nothing('No events are kept for this ticket.');
  return html`<ol class="timeline card">
    ${rows.slice(-EVENTS_SHOWN).toReversed()}
    ${rows.length > EVENTS_SHOWN && html`<li class="quiet"><code>lanekeeper status ${run.key}</code> has the earlier ones.</li>`}
  </ol>`;
}

function wordsFor({ kind, summary, data }: RunEvent): { text: string; tone: Tone } | null {
  if (kind === 'step' || kind === 'meanwhile') return stepLine(summary, data);
  if (kind === 'agent')
    return { text: summary.replace(/^\S+/, roleWords), tone: data.result === 'failed' ? 'bad' : 'plain' };
  if (kind === 'fault' || kind === 'undelivered') return { text: summary, tone: 'bad' };
  if (kind === 'postponed') return { text: summary, tone: 'warn' };
  return { text: summary, tone: kind === 'moved' || kind === 'steered' ? 'busy' : 'plain' };
}

function stepLine(summary: string, { cause, result }: RunEvent['data']): ReturnType<typeof wordsFor> {
  const [, step, outcome = '', detail] = STEP_LINE.exec(summary) ?? [];
  if (step === undefined) return { text: summary, tone: 'plain' };
  // The wait that follows a stop gives the same reason.
  if (step.startsWith('escalate') && outcome === 'passed') return null;
  if (outcome === 'not run' || (outcome === 'passed' && detail === undefined)) return null;
  // A step is also "rejected" when a person asks for a new plan, or a reviewer for a change.
  const isFailure =
    ['failed', 'blocked'].includes(outcome) || (outcome === 'rejected' && cause === 'findings');
  const verdict =
    (result === undefined && outcome === 'passed') || ['rejected', 'blocked', 'waiting'].includes(outcome)
      ? ''
      : ` ${outcome}`;
  const { label } = stepWords(step);
  return {
    text: `${label.charAt(0).toUpperCase()}${label.slice(1)}${verdict}${detail === undefined ? '' : `: ${detail}`}`,
    tone: isFailure ? 'bad' : ['waiting', 'waived', 'rejected'].includes(outcome) ? 'warn' : 'plain',
  };
}
