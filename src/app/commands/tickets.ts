import { withStore } from '../../adapters/open-store.ts';
import { ensureStateDir } from '../../adapters/store/sqlite.ts';
import { systemClock } from '../../adapters/system-clock.ts';
import { UsageError } from '../../basics/errors.ts';
import type { TicketEditor, Tracker, UserActions } from '../../ports/tracker.ts';
import { redactComment } from '../../redaction/redact-outside.ts';
import type { Ticket } from '../../run/ticket.ts';
import { draftOf, fileTicket, type Submission } from '../../tickets/doors/intake.ts';
import { requirePlannable } from '../../tickets/plannable.ts';
import { formatTicketFile } from '../../tickets/ticket-file.ts';
import { configure, trackerFor, type Configured } from '../configured.ts';
import type { CommandRuntime } from '../runtime.ts';

/** `read` is called once the config has proved sound, since it may wait for a person to type. */
export async function submitTicket(
  runtime: CommandRuntime,
  read: () => Promise<Submission>,
): ReturnType<typeof fileTicket> {
  const { tracker, redact, signal, loaded } = await openTracker(runtime);
  const intake = { tracker, redact, signal, clock: systemClock, stateDir: loaded.config.stateDir };
  const submission = await read();
  return withStore(loaded.config, 'write', ({ submissions }) =>
    fileTicket({ ...intake, submissions }, submission),
  );
}

/** Gives the ticket's key. */
export async function approveTicket(runtime: CommandRuntime, key: string): Promise<string> {
  const { tracker } = await openTracker(runtime);
  const ticket = await requireTicket(tracker, key);
  // From anywhere else, a move could start finished work again, while the comment is answered in its context.
  if (ticket.status === 'inPlanning') await tracker.move(ticket.key, 'planApproved');
  else if (ticket.status !== 'planApproved') await tracker.comment(ticket.key, '@agent approve');
  return ticket.key;
}

/** Gives the ticket's key. */
export async function commentOnTicket(runtime: CommandRuntime, key: string, text: string): Promise<string> {
  if (text.trim() === '') throw new UsageError('The comment is empty. Give its text after the key.');
  const { tracker, redact } = await openTracker(runtime);
  const ticket = await requireTicket(tracker, key);
  await tracker.comment(ticket.key, redactComment(text, redact));
  return ticket.key;
}

/** The ticket as a file that `editTicket` takes back. */
export async function printTicket(runtime: CommandRuntime, key: string): Promise<string> {
  const { tracker, redact } = await openTracker(runtime);
  const draft = await editorOf(tracker).draft((await requireTicket(tracker, key)).key);
  return formatTicketFile(draftOf({ redact }, { draft: { ...draft, key: null } }));
}

/** Gives the ticket's key. */
export async function editTicket(
  runtime: CommandRuntime,
  key: string,
  read: () => Promise<Submission>,
): Promise<string> {
  const { tracker, redact, loaded } = await openTracker(runtime);
  const editor = editorOf(tracker);
  const ticket = await requireTicket(tracker, key);
  const draft = draftOf({ redact }, await read());
  if (draft.key !== null && draft.key !== ticket.key)
    throw new UsageError(
      `The file is for ${draft.key}, not ${ticket.key}. Correct or remove its "key" line.`,
    );
  requirePlannable(draft, Object.keys(loaded.config.lanes));
  await editor.edit(ticket.key, draft);
  return ticket.key;
}

/** Gives the ticket's key. */
export async function cancelTicket(runtime: CommandRuntime, key: string): Promise<string> {
  const { tracker } = await openTracker(runtime);
  const editor = editorOf(tracker);
  const ticket = await requireTicket(tracker, key);
  await editor.cancel(ticket.key);
  return ticket.key;
}

function editorOf({ editor }: UserActions): TicketEditor {
  if (editor) return editor;
  throw new UsageError(
    "Only the local tracker's tickets are edited and cancelled here. Do it in your tracker.",
  );
}

async function openTracker(
  runtime: CommandRuntime,
): Promise<Configured & { tracker: Tracker & UserActions }> {
  const configured = await configure(runtime);
  const { tracker, stateDir } = configured.loaded.config;
  if (tracker.kind === 'local') ensureStateDir(stateDir);
  return { ...configured, tracker: await trackerFor(configured) };
}

async function requireTicket(tracker: Tracker, key: string): Promise<Ticket> {
  const ticket = await tracker.read(key.trim().toUpperCase());
  if (!ticket)
    throw new UsageError(`There is no ticket ${key}. "lanekeeper status" lists those that are known.`);
  return ticket;
}
