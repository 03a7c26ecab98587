import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { openStore } from '../../adapters/open-store.ts';
import { ensureStateDir } from '../../adapters/store/sqlite.ts';
import { systemClock } from '../../adapters/system-clock.ts';
import { createTracker } from '../../adapters/trackers/create-tracker.ts';
import { createLog } from '../../app/logger.ts';
import { UsageError } from '../../basics/errors.ts';
import { loadConfig } from '../../config/load.ts';
import { decodeText, readText } from '../../config/read-text.ts';
import type { Config } from '../../config/schema.ts';
import type { Tracker, UserActions } from '../../ports/tracker.ts';
import { redactComment } from '../../redaction/redact-outside.ts';
import { createRedactor } from '../../redaction/redactor.ts';
import type { Ticket } from '../../run/ticket.ts';
import { fileTicket } from '../../tickets/doors/intake.ts';
import { EXIT, type Terminal } from '../terminal.ts';

async function openTracker(
  terminal: Terminal,
  configFile: string,
): Promise<{ actions: Tracker & UserActions; redact: (text: string) => string; config: Config }> {
  const { config, secrets } = await loadConfig(configFile, terminal.env);
  const redact = createRedactor(secrets);
  if (config.tracker.kind === 'local') ensureStateDir(config.stateDir);
  const actions = await createTracker(config.tracker, {
    stateDir: config.stateDir,
    log: createLog(terminal, redact),
    signal: terminal.signal,
  });
  return { actions, redact, config };
}

async function requireTicket(actions: Tracker, key: string): Promise<Ticket> {
  const ticket = await actions.read(key.trim().toUpperCase());
  if (!ticket)
    throw new UsageError(`There is no ticket ${key}. "lanekeeper status" lists those that are known.`);
  return ticket;
}

export async function submit(terminal: Terminal, configFile: string, file: string): Promise<number> {
  const { actions: tracker, redact, config } = await openTracker(terminal, configFile);
  const name = file === '-' ? 'standard input' : resolve(terminal.cwd, file);
  const text = file === '-' ? decodeText(await buffer(terminal.stdin()), name) : await readText(name);
  const store = await openStore(config, 'write');
  const ledger = { submissions: store.submissions, clock: systemClock, signal: terminal.signal };
  const { key, duplicate } = await fileTicket(
    { ...ledger, tracker, redact, stateDir: config.stateDir },
    { text, name },
  ).finally(() => store.close());
  if (duplicate) terminal.stderr.write('This ticket was submitted before, so nothing new is filed.\n');
  terminal.stdout.write(`${key}\n`);
  return EXIT.ok;
}

export async function approve(terminal: Terminal, configFile: string, key: string): Promise<number> {
  const { actions } = await openTracker(terminal, configFile);
  const ticket = await requireTicket(actions, key);
  // From anywhere else, a move could start finished work again, while the comment is answered in its context.
  if (ticket.status === 'inPlanning') await actions.move(ticket.key, 'planApproved');
  else if (ticket.status !== 'planApproved') await actions.comment(ticket.key, '@agent approve');
  terminal.stderr.write(`Your approval is on ${ticket.key}.\n`);
  return EXIT.ok;
}

export async function comment(
  terminal: Terminal,
  configFile: string,
  key: string,
  text: string,
): Promise<number> {
  if (text.trim() === '') throw new UsageError('The comment is empty. Give its text after the key.');
  const { actions, redact } = await openTracker(terminal, configFile);
  const ticket = await requireTicket(actions, key);
  await actions.comment(ticket.key, redactComment(text, redact));
  terminal.stderr.write(`Your comment is on ${ticket.key}.\n`);
  return EXIT.ok;
}
