import { stripVTControlCharacters } from 'node:util';
import { html } from 'hono/html';
import type { RunningAgent } from '../../app/monitor.ts';
import type { Html } from '../layout.ts';
import { lasting, output } from './parts.ts';

const LINES_SHOWN = 40;
const LINE_CHARACTERS = 400;

/** Where the coding CLIs' events hold what the agent says and does. */
const TELLING = new Set([
  'text',
  'content',
  'command',
  'name',
  'tool',
  'tool_name',
  'file_path',
  'filePath',
  'path',
]);

type Redact = (text: string) => string;

export function agentAtWork(agent: RunningAgent, redact: Redact, now: number): Html {
  const text = shownOutput(agent, redact) || 'Nothing printed yet.';
  return html`<div class="agent">
    <p><span class="pulse"></span><strong>${agent.role}</strong> for ${lasting(now - agent.startedAt)}</p>
    ${output(`Output of the ${agent.role} on ${agent.key}`, text)}
  </div>`;
}

/** Only whole lines are shown, since half a credential is not recognised. */
export function shownOutput(
  { output: kept, isCut }: Pick<RunningAgent, 'output' | 'isCut'>,
  redact: Redact,
): string {
  const lines = kept.split('\n').slice(isCut ? 1 : 0, -1);
  return redact(stripVTControlCharacters(lines.flatMap(gistOf).join('\n')))
    .split('\n')
    .slice(-LINES_SHOWN)
    .map((line) => line.slice(0, LINE_CHARACTERS))
    .join('\n');
}

function gistOf(line: string): string[] {
  if (!line.startsWith('{"type":')) return [line];
  const told: string[] = [];
  try {
    JSON.parse(line, (key, value: unknown) => {
      if (TELLING.has(key) && typeof value === 'string') told.push(value);
      return value;
    });
  } catch {
    return [line];
  }
  return told.length === 0 ? [] : [told.join(' ')];
}
