import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { styleText } from 'node:util';
import { failure } from '../../app/doctor/check.ts';
import { examine } from '../../app/doctor/examine.ts';
import { createLog } from '../../app/logger.ts';
import { UsageError } from '../../basics/errors.ts';
import { loadConfig } from '../../config/load.ts';
import type { Diagnosis } from '../../ports/diagnosis.ts';
import { redactOwn } from '../../redaction/redact-all.ts';
import { createRedactor } from '../../redaction/redactor.ts';
import { EXIT, printable, type Terminal } from '../terminal.ts';

const MARKS = { pass: ['pass', 'green'], warning: ['warn', 'yellow'], failure: ['FAIL', 'red'] } as const;

export async function doctor(
  terminal: Terminal,
  configFile: string,
  { json }: { json: boolean },
): Promise<number> {
  const { stdout, signal } = terminal;
  const loaded = await loadConfig(configFile, terminal.env).catch((error: unknown) => {
    if (json && error instanceof UsageError)
      stdout.write(documentOf([failure('Config', error.message, 'Mend the config.')]));
    throw error;
  });
  const redact = createRedactor(loaded.secrets);
  const trialDir = await realpath(await mkdtemp(join(tmpdir(), 'lanekeeper-doctor-')));
  const checks: Diagnosis[] = [];
  try {
    for (const pending of await examine(terminal, loaded, createLog(terminal, redact), trialDir)) {
      const lines = (await pending).map((line) => redacted(line, redact));
      checks.push(...lines);
      if (!json && !signal.aborted) stdout.write(lines.map((line) => textOf(line, terminal)).join(''));
    }
  } finally {
    await rm(trialDir, { recursive: true, force: true });
  }
  signal.throwIfAborted();

  const count = (wanted: Diagnosis['level']): number => checks.filter(({ level }) => level === wanted).length;
  stdout.write(
    json
      ? documentOf(checks)
      : `\nPassed: ${count('pass')}. Warnings: ${count('warning')}. Failures: ${count('failure')}.\n`,
  );
  return count('failure') > 0 ? EXIT.failed : EXIT.ok;
}

function redacted(line: Diagnosis, redact: (text: string) => string): Diagnosis {
  const told = { ...line, subject: redactOwn(line.subject, redact), detail: redact(line.detail) };
  return told.level === 'pass' ? told : { ...told, fix: redactOwn(told.fix, redact) };
}

function documentOf(checks: Diagnosis[]): string {
  return `${JSON.stringify({ ok: checks.every(({ level }) => level !== 'failure'), checks }, null, 2)}\n`;
}

function textOf(line: Diagnosis, { stdout, env }: Terminal): string {
  const [mark, colour] = MARKS[line.level];
  const text = `${line.subject}: ${line.detail.trim()}${line.level === 'pass' ? '' : `\nFix: ${line.fix}`}`;
  return `${stdout.isTTY && !env.NO_COLOR ? styleText(colour, mark) : mark}  ${printable(text).replaceAll('\n', '\n      ')}\n`;
}
