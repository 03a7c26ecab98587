import { stripVTControlCharacters } from 'node:util';
import { html } from 'hono/html';
import type { Instance } from '../../app/instance.ts';
import type { RunningAgent } from '../../app/monitor.ts';
import { shorten } from '../../basics/markdown.ts';
import type { Redact } from '../../redaction/redact-all.ts';
import { redactEach } from '../../redaction/redact-lines.ts';
import { roleWords } from '../../reports/step-words.ts';
import type { Html } from '../layout.ts';
import { lasting } from './parts.ts';

/** Where the start of the output is gone, this much may be the rest of a credential that began before it. */
const UNSAFE_CHARACTERS = 16_000;
const LINES_SHOWN = 400;
const LINES_OF_AN_EVENT = 12;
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

type Printed = Pick<RunningAgent, 'output' | 'isCut' | 'droppedLines'>;

export function agentsOn({ engine, assembly }: Instance, key: string): Html[] {
  return [...assembly().monitor.agents]
    .filter((agent) => agent.key === key)
    .map((agent) => agentAtWork(agent, engine.setup().redact, engine.clock.now()));
}

/** The page's script appends the lines that it has not shown yet. `from` and `to` tell it whether it has missed any. */
function agentAtWork(agent: RunningAgent, redact: Redact, now: number): Html {
  const { from, to, lines } = shownOutput(agent, redact);
  const role = roleWords(agent.role);
  const rows = lines.map(({ number, text }) => html`<span data-line="${number}">${`${text}\n`}</span>`);
  return html`<div id="agent-${agent.id}" class="agent">
    <p><span class="pulse"></span><strong>${role}</strong> for ${lasting(now - agent.startedAt)}</p>
    <pre
      id="output-${agent.id}"
      data-from="${from}"
      data-to="${to}"
      tabindex="0"
      role="group"
      aria-label="Output of the ${role} on ${agent.key}"
    >
${rows}</pre>
  </div>`;
}

/** Only whole lines are shown, since half a credential is not recognised. */
export function shownOutput(
  { output, isCut, droppedLines }: Printed,
  redact: Redact,
): { from: number; to: number; lines: { number: number; text: string }[] } {
  const printed = output.split('\n').slice(0, -1);
  const texts = redactEach(
    printed.map((line) => stripVTControlCharacters(gistOf(line))),
    redact,
  );
  const unsafe = isCut ? output.slice(0, UNSAFE_CHARACTERS).split('\n').length : 0;
  const first = Math.max(unsafe, printed.length - LINES_SHOWN);
  const lines = texts.flatMap((text, index) =>
    index < first || (text === '' && printed[index] !== '')
      ? []
      : { number: droppedLines + index, text: shortened(text) },
  );
  return { from: droppedLines + first, to: droppedLines + printed.length, lines };
}

/** One event of a coding CLI can hold a whole file. */
function shortened(text: string): string {
  const lines = text
    .trimEnd()
    .split('\n')
    .map((line) => shorten(line, LINE_CHARACTERS));
  return [...lines.slice(0, LINES_OF_AN_EVENT), ...(lines.length > LINES_OF_AN_EVENT ? ['…'] : [])].join(
    '\n',
  );
}

function gistOf(line: string): string {
  if (!line.startsWith('{"type":')) return line;
  // It lists the CLI's tools and plug-ins.
  if (line.startsWith('{"type":"system"')) return '';
  const told: string[] = [];
  try {
    JSON.parse(line, (key, value: unknown) => {
      if (TELLING.has(key) && typeof value === 'string') told.push(value);
      return value;
    });
  } catch {
    return line;
  }
  return told.join(' ');
}
