import { html } from 'hono/html';
import { countOf } from '../../../basics/markdown.ts';
import { GATES } from '../../../gates/table.ts';
import { NOT_REACHED, type NamedResult } from '../../../reports/gates.ts';
import { stepWords, type Phase } from '../../../reports/step-words.ts';
import type { Flow } from '../../../run/flow.ts';
import type { Run } from '../../../run/run.ts';
import type { Html } from '../../layout.ts';
import type { StepRecord } from '../../trends.ts';
import { badge, type Tone } from '../parts.ts';
import { RESULT_TONES } from './gates.ts';

interface Group {
  phase: Phase;
  stages: string[];
}

interface Standing {
  tone: Tone | 'ahead';
  words: string;
}

/** The stages from the start to the end when everything passes. One with no phase of its own joins the one before. */
export function phasesOf({ stages, entries }: Flow): Group[] {
  const groups: Group[] = [];
  const seen = new Set([entries.stop]);
  let name: string | null = entries.start;
  for (let stage = stages[name]; stage && name !== null && !seen.has(name); stage = stages[name ?? '']) {
    seen.add(name);
    const last = groups.at(-1);
    const phase = stepWords(stage.step).phase ?? last?.phase ?? 'Plan';
    if (phase === last?.phase) last.stages.push(name);
    else groups.push({ phase, stages: [name] });
    name = stage.next;
  }
  return groups;
}

/** The few phases that a person knows, and on request the steps of each. */
export function progress(flow: Flow, run: Run, steps: StepRecord[], results: NamedResult[]): Html {
  const groups = phasesOf(flow);
  const hereAt = placeIn(groups, flow, run, steps);
  const labelOf = (stage: string): string => stepWords(flow.stages[stage]?.step ?? stage).label;
  const resultsOf = (stages: string[]): NamedResult[] =>
    results.filter(({ name, reason }) => stages.includes(name) && reason !== NOT_REACHED);

  const phases = groups.map(({ phase, stages }, index) => {
    const { tone, words } =
      index === hereAt ? standingHere(run) : standingOf(stages, resultsOf(stages), index < hereAt);
    return html`<li class="${tone}" ${index === hereAt && html`aria-current="step"`}>
      <strong>${phase}</strong> <span>${words}</span>
    </li>`;
  });
  const details = groups.map(({ phase, stages }) => {
    const shown = [...new Map(stages.map((stage) => [labelOf(stage), stage]))].map(([label, stage]) => {
      const [gate] = resultsOf([stage]);
      const visits = steps.filter(
        (step) => step.stage === stage && !['waiting', 'not run'].includes(step.outcome),
      ).length;
      const isHere = stage === run.position.stage && run.position.state !== 'finished';
      return html`<li>
        ${label}${visits > 1 && ` ×${visits}`}
        ${isHere ? badge('now', 'busy') : gate && badge(gate.result, RESULT_TONES[gate.result])}
      </li>`;
    });
    return html`<div>
      <h3>${phase}</h3>
      <ol>
        ${shown}
      </ol>
    </div>`;
  });
  return html`<div id="flow" class="card">
    <ol class="progress" aria-label="Progress">
      ${phases}
    </ol>
    <details id="steps">
      <summary class="quiet">Every step</summary>
      <div class="steps">${details}</div>
    </details>
  </div>`;
}

/** A stopped ticket is shown where it stopped. */
function placeIn(groups: Group[], flow: Flow, { position }: Run, steps: StepRecord[]): number {
  if (position.state === 'finished') return groups.length;
  const indexOf = (stage: string | null | undefined): number => {
    const { phase } = stepWords(flow.stages[stage ?? '']?.step ?? '');
    return groups.findIndex((group) => group.stages.includes(stage ?? '') || group.phase === phase);
  };
  const latestFirst = [position.stop?.stage, position.stage, ...steps.map(({ stage }) => stage).toReversed()];
  return latestFirst.map(indexOf).find((index) => index >= 0) ?? 0;
}

function standingHere({ position: { stop, state } }: Run): Standing {
  if (stop || state === 'parked') return { tone: 'bad', words: 'stopped' };
  return state === 'active' ? { tone: 'busy', words: 'in progress' } : { tone: 'warn', words: 'waiting' };
}

/** Gates are shown by their results on the newest commit, and only a pass is green. */
function standingOf(stages: string[], results: NamedResult[], isBehind: boolean): Standing {
  const count = (wanted: NamedResult['result']): number =>
    results.filter(({ result }) => result === wanted).length;
  if (count('failed') > 0) return { tone: 'bad', words: 'failed' };
  if (count('waived') > 0) return { tone: 'warn', words: 'waived' };
  if (!isBehind) return { tone: 'ahead', words: '' };
  if (!GATES.some(({ name }) => stages.includes(name))) return { tone: 'good', words: 'done' };
  if (count('passed') === 0) return { tone: 'plain', words: 'not run' };
  return {
    tone: 'good',
    words:
      count('not run') > 0
        ? `${countOf(count('passed'), 'gate')} passed, ${count('not run')} not run`
        : 'passed',
  };
}
