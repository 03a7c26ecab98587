import { openDatabase } from '../../adapters/store/sqlite.ts';
import { createTracker } from '../../adapters/trackers/create-tracker.ts';
import type { Terminal } from '../../cli/terminal.ts';
import { ForgeConfig } from '../../config/forge.ts';
import type { LoadedConfig } from '../../config/load.ts';
import { TrackerConfig } from '../../config/tracker.ts';
import type { TicketDraft } from '../../ports/tracker.ts';
import { createRedactor } from '../../redaction/redactor.ts';
import { newRun } from '../../run/run.ts';
import type { Ticket } from '../../run/ticket.ts';
import type { Context } from '../../steps/support/context.ts';
import { hostFor } from '../host.ts';
import { createLog } from '../logger.ts';
import { forgeFor, lazyRepositories, servicesFor } from '../services.ts';

/** The daemon's services, with a store in memory and a tracker and forge that lead nowhere. */
export async function standaloneContext(
  terminal: Terminal,
  given: LoadedConfig,
  request: { scratch: string; ticket: TicketDraft; lane: string },
): Promise<Context> {
  const { installation, signal } = terminal;
  const local = {
    stateDir: request.scratch,
    tracker: TrackerConfig.parse({ kind: 'local' }),
    forge: ForgeConfig.parse({ kind: 'local' }),
  };
  const loaded = { ...given, config: { ...given.config, ...local } };
  const redact = createRedactor(loaded.secrets);
  const log = createLog(terminal, redact);
  const store = await openDatabase(':memory:');
  const lasting = { installation, signal, log, store, repositories: lazyRepositories(loaded, () => null) };
  const services = await servicesFor(loaded, lasting, {
    host: await hostFor(loaded, installation, log),
    tracker: await createTracker(local.tracker, { stateDir: request.scratch, log, signal }),
    forge: await forgeFor(loaded, lasting),
  });
  const ticket = ticketFrom(request.ticket, redact);
  const run = { ...newRun(ticket, 'review'), lane: request.lane, round: 1 };
  return {
    ...services,
    run,
    ticket,
    lease: await store.claim(run.id),
    slot: 0,
    signal,
    confirm: async () => undefined,
    asked: new Map(),
  };
}

function ticketFrom(draft: TicketDraft, redact: (text: string) => string): Ticket {
  const key = draft.key ?? 'REVIEW-1';
  return {
    ...draft,
    summary: redact(draft.summary),
    description: redact(draft.description),
    id: key,
    key,
    url: null,
    type: 'Task',
    status: null,
    statusName: '',
    priority: 0,
    createdAt: 0,
    revision: '',
    blockers: [],
    comments: [],
    moves: [],
    attachments: [],
    record: null,
  };
}
