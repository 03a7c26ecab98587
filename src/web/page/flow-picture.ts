import { html } from 'hono/html';
import { GATES } from '../../gates/table.ts';
import { gateResultsOf } from '../../reports/gates.ts';
import type { Flow } from '../../run/flow.ts';
import type { Run } from '../../run/run.ts';
import type { Status } from '../../run/status.ts';
import type { Html } from '../layout.ts';
import type { StepRecord } from '../trends.ts';
import { RESULT_TONES } from './gates.ts';
import type { Tone } from './parts.ts';

const [WIDTH, TRACK, PITCH] = [290, 52, 22];
const TONES: Readonly<Record<string, Tone>> = {
  passed: 'good',
  rejected: 'bad',
  blocked: 'bad',
  waiting: 'good',
};

/** The stages from the start to the end when everything passes, and any other that this run has been to, before the one it leads to. */
export function stagesShown({ stages, entries }: Flow, visited: string[]): string[] {
  const path = new Set<string>();
  let name: string | null = entries.start;
  while (name !== null && name !== entries.stop && Object.hasOwn(stages, name) && !path.has(name)) {
    path.add(name);
    name = stages[name]?.next ?? null;
  }
  const shown = [...path];
  for (const [stage, { next, status }] of Object.entries(stages)) {
    if (path.has(stage) || !visited.includes(stage)) continue;
    const place = status === 'escalated' ? -1 : shown.indexOf(next ?? '');
    shown.splice(place < 0 ? shown.length : place, 0, stage);
  }
  return shown;
}

/** A line of stops. Solid track follows a pass, and a dashed loop a rejection. */
export function flowPicture(
  flow: Flow,
  run: Run,
  steps: StepRecord[],
  statusName: (status: Status) => string,
): Html {
  const here = run.position.state === 'finished' ? null : run.position.stage;
  const names = stagesShown(flow, [...steps.flatMap(({ stage }) => stage ?? []), here ?? '']);
  const yOf = (name: string): number => (names.indexOf(name) + 0.5) * PITCH;

  const tracks = names.flatMap((name) => {
    const { next = null, exits = {}, rejected = {} } = flow.stages[name] ?? {};
    const track = (to: string | null, kind: string): Html[] => {
      if (to === null || to === name || !names.includes(to)) return [];
      const [from, end] = [yOf(name), yOf(to)];
      const bend =
        end - from === PITCH ? TRACK : Math.max(TRACK - 18 - Math.abs(end - from) / 6, -10).toFixed(0);
      return [
        html`<path class="${kind}" d="M${TRACK} ${from}C${bend} ${from} ${bend} ${end} ${TRACK} ${end}" />`,
      ];
    };
    const wasRejected = steps.some(({ stage, outcome }) => stage === name && outcome === 'rejected');
    return [
      ...[next, ...Object.values(exits)].flatMap((to) => track(to, 'track')),
      ...Object.values(rejected).flatMap(({ to }) =>
        track(to, wasRejected ? 'track back taken' : 'track back'),
      ),
    ];
  });

  const results = gateResultsOf(run);
  let lastStatus: Status | null = null;
  const stops = names.map((name) => {
    const visits = steps.filter(({ stage, step }) => stage === name && step === flow.stages[name]?.step);
    const times = visits.filter(({ outcome }) => outcome !== 'waiting').length;
    const hereTone = run.position.stop ? 'bad' : run.position.state === 'active' ? 'busy' : 'warn';
    // A gate is drawn by its result on the newest commit, not by how its last visit ended.
    const result = results.find((gate) => gate.name === name)?.result;
    const pastTone = result
      ? RESULT_TONES[result]
      : !GATES.some((gate) => gate.name === name) && TONES[visits.at(-1)?.outcome ?? ''];
    const tone = name === here ? hereTone : pastTone || 'ahead';
    const note = name !== here && (result === 'waived' || result === 'not run') && ` (${result})`;
    const status = flow.stages[name]?.status ?? null;
    const heading = status !== null && status !== lastStatus && statusName(status);
    lastStatus = status ?? lastStatus;
    const y = yOf(name);
    return html`<g class="stop ${tone} ${name === here && 'here'}">
      <circle cx="${TRACK}" cy="${y}" r="${name === here ? 7 : 4.5}" />
      <text x="${TRACK + 14}" y="${y + 4}">${name}${times > 1 && ` ×${times}`}${note}</text>
      ${heading && html`<text class="status" x="${WIDTH}" y="${y + 4}" text-anchor="end">${heading}</text>`}
    </g>`;
  });

  const inWords = `The ${flow.name} flow: ${names.join(', ')}. ${here === null ? 'The ticket is at none of them.' : `The ticket is at ${here}.`}`;
  return html`<div class="card">
    <svg class="flow" viewBox="0 0 ${WIDTH} ${names.length * PITCH}" role="img" aria-label="${inWords}">
      ${tracks}${stops}
    </svg>
    <p class="quiet">Dashed: where a rejection leads.</p>
  </div>`;
}
