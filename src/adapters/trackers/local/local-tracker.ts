import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ServiceError } from '../../../basics/errors.ts';
import type { LocalTrackerConfig } from '../../../config/tracker.ts';
import { checking, pass } from '../../../ports/diagnosis.ts';
import type { Tracker, UserActions } from '../../../ports/tracker.ts';
import type { SearchResult, Ticket } from '../../../run/ticket.ts';
import { requireRecordFits } from '../record-limit.ts';
import { localUserActions } from './local-user-actions.ts';
import { moveTo, stamp, type LocalAuthor, type StoredTicket } from './stored-ticket.ts';
import { TicketTable } from './ticket-table.ts';

const LANEKEEPER: LocalAuthor = { id: 'lanekeeper', name: 'Lanekeeper', kind: 'app' };

/** What a search and a read have in common. */
function overviewOf(stored: StoredTicket): Pick<Ticket, keyof Ticket & keyof SearchResult> {
  const { key, labels, status, createdAt, updatedAt, comments } = stored;
  return { id: key, key, labels, status, priority: 0, createdAt, revision: String(updatedAt), comments };
}

export function createLocalTracker(
  { statuses }: LocalTrackerConfig,
  stateDir: string,
): Tracker & UserActions {
  const dir = join(stateDir, 'tickets');
  const table = new TicketTable(dir);

  function toTicket(stored: StoredTicket): Ticket {
    const { updatedAt: _updatedAt, moves, ...rest } = stored;
    return {
      ...rest,
      ...overviewOf(stored),
      url: null,
      type: 'Task',
      statusName: statuses[stored.status],
      blockers: [],
      moves: moves.map((move, index) => ({
        ...move,
        from: moves[index - 1]?.to ?? 'readyForPlanning',
        toName: statuses[move.to],
      })),
    };
  }

  function fileOf(key: string, name: string): string {
    if (name === basename(name) && /[^.]/.test(name)) return join(dir, key, name);
    throw new ServiceError('tracker', 'permanent', `"${name}" cannot be the name of an attachment.`);
  }

  return {
    ...localUserActions(table),

    async *search(changedWithinMs) {
      for (const stored of table.changedSince(changedWithinMs === null ? 0 : Date.now() - changedWithinMs)) {
        const { updatedAt, record } = stored;
        yield { ...overviewOf(stored), updatedAt, hasRecord: record !== null, mayHaveBeenReady: true };
      }
    },

    async read(key) {
      const stored = table.find(key);
      return stored && toTicket(stored);
    },

    matchesQuery: async ({ key }) => table.find(key) !== null,

    hasProject: async (project) => table.hasKeyStarting(`${project}-`),

    ensureStatus: async (seen, to) =>
      table.change(seen.key, (ticket) => {
        if (ticket.status === to) return 'there';
        if (ticket.status !== seen.status) return 'overtaken';
        moveTo(ticket, to, LANEKEEPER);
        return 'there';
      }),

    ensureComment: async ({ key }, { marker, body }) =>
      table.change(key, (ticket) => {
        if (ticket.comments.some((comment) => comment.marker === marker)) return;
        ticket.comments.push({ ...stamp(ticket), author: LANEKEEPER, body, marker });
      }),

    ensureAttachment: async ({ key }, { name, text }) =>
      table.change(key, (ticket) => {
        if (ticket.attachments.some((attachment) => attachment.name === name)) return;
        // The file is whole before the ticket lists it, so one cut short by a kill is written again.
        const file = fileOf(ticket.key, name);
        mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
        writeFileSync(file, text, { mode: 0o600, flush: true });
        ticket.attachments.push({ ...stamp(ticket), name });
      }),

    async readAttachment({ key }, { name }) {
      const file = fileOf(key, name);
      return existsSync(file) ? readFileSync(file, 'utf8') : null;
    },

    async saveRecord({ key }, record) {
      requireRecordFits(key, record);
      table.change(key, (ticket) => (ticket.record = record));
    },

    statusName: (status) => statuses[status],

    diagnose: () =>
      checking('Local tracker', 'Mend the file, or set another stateDir.', async (subject) =>
        pass(subject, `Tickets in ${dir}: ${table.changedSince(0).length}`),
      ),
  };
}
