import { styleText } from 'node:util';
import { configure } from '../../app/configured.ts';
import { examine } from '../../app/doctor/examine.ts';
import { printable } from '../../app/printable.ts';
import { UsageError } from '../../basics/errors.ts';
import { failure, type Diagnosis } from '../../ports/diagnosis.ts';
import { EXIT, type CommandTerminal, type JsonOption, type Terminal } from '../terminal.ts';

const MARKS = { pass: ['pass', 'green'], warning: ['warn', 'yellow'], failure: ['FAIL', 'red'] } as const;

export async function doctor(
  cli: CommandTerminal,
  { json, run = false }: JsonOption & { run?: boolean },
): Promise<number> {
  const { stdout, signal } = cli;
  const configured = await configure(cli).catch((error: unknown) => {
    if (json && error instanceof UsageError)
      stdout.write(documentOf([failure('Config', error.message, 'Fix the config.')]));
    throw error;
  });
  const checks: Diagnosis[] = [];
  await examine(configured, { run }, (lines) => {
    checks.push(...lines);
    if (!json && !signal.aborted) stdout.write(lines.map((line) => textOf(line, cli)).join(''));
  });
  signal.throwIfAborted();

  const count = (wanted: Diagnosis['level']): number => checks.filter(({ level }) => level === wanted).length;
  stdout.write(
    json
      ? documentOf(checks)
      : `\nPassed: ${count('pass')}. Warnings: ${count('warning')}. Failures: ${count('failure')}.\n`,
  );
  return count('failure') > 0 ? EXIT.failed : EXIT.ok;
}

function documentOf(checks: Diagnosis[]): string {
  return `${JSON.stringify({ ok: checks.every(({ level }) => level !== 'failure'), checks }, null, 2)}\n`;
}

function textOf(line: Diagnosis, { stdout, env }: Terminal): string {
  const [mark, colour] = MARKS[line.level];
  const text = `${line.subject}: ${line.detail.trim()}${line.level === 'pass' ? '' : `\nFix: ${line.fix}`}`;
  return `${stdout.isTTY && !env.NO_COLOR ? styleText(colour, mark) : mark}  ${printable(text).replaceAll('\n', '\n      ')}\n`;
}
