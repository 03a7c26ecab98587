import { styleText } from 'node:util';
import { pino } from 'pino';
import * as z from 'zod';
import type { Log } from '../ports/log.ts';
import { mapStrings, redactOwn, type Redact } from '../redaction/redact-all.ts';
import { redactMessage } from '../redaction/redact-outside.ts';
import { printable } from './printable.ts';
import type { Runtime } from './runtime.ts';

const Level = z.enum(['debug', 'info', 'warn', 'error', 'silent']).catch('info');

const Entry = z.looseObject({
  level: z.string(),
  time: z.string(),
  msg: z.string(),
  ticket: z.string().optional(),
  summary: z.string().optional(),
});

/** Any other field may hold outside text, such as an error's message. */
const OUR_FIELDS = ['level', 'time', 'msg', 'ticket', 'event', 'summary', 'lanes', 'door'];

/** JSON lines, or on a terminal one readable line each. Every line is redacted. */
export function createLog({ stderr, env }: Pick<Runtime, 'stderr' | 'env'>, redact: Redact): Log {
  const write = (unredacted: string): void => {
    const line = redactLine(unredacted, redact);
    stderr.write(stderr.isTTY ? readable(line, env.NO_COLOR === undefined) : line);
  };
  const options = {
    level: Level.parse(env.LANEKEEPER_LOG),
    base: null,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level: string) => ({ level }) },
  };
  const logger = pino(options, { write });
  return {
    debug: (fields, message) => logger.debug(fields, message),
    info: (fields, message) => logger.info(fields, message),
    warn: (fields, message) => logger.warn(fields, message),
    error: (fields, message) => logger.error(fields, message),
  };
}

function redactLine(line: string, redact: Redact): string {
  if (redact(line) === line) return line;
  const entry: unknown = JSON.parse(line);
  const { ticket } = Entry.parse(entry);
  const redacted = mapStrings(entry, (text, field) =>
    OUR_FIELDS.includes(field) ? text : redactMessage(text, redact, ticket ? [ticket] : []),
  );
  return `${redactOwn(JSON.stringify(redacted), redact)}\n`;
}

function readable(line: string, inColour: boolean): string {
  const { level, time, msg, ticket, summary, event: _event, ...fields } = Entry.parse(JSON.parse(line));
  const paint = (format: Parameters<typeof styleText>[0], text: string): string =>
    inColour ? styleText(format, text) : text;
  const details = Object.entries(fields).map(
    ([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  const text = printable([summary ?? msg, ...details].join('  '));
  const clock = paint('dim', new Date(time).toLocaleTimeString('en-GB'));
  const colour = level === 'error' ? 'red' : level === 'warn' ? 'yellow' : null;
  return `${[clock, ticket && paint('bold', ticket), colour ? paint(colour, text) : text].filter(Boolean).join('  ')}\n`;
}
