import { join } from 'node:path';
import { literalBullets } from '../../../basics/markdown.ts';
import type { LocalTrackerConfig } from '../../../config/tracker.ts';
import { checking, pass } from '../../../ports/diagnosis.ts';
import type { Tracker, UserActions } from '../../../ports/tracker.ts';
import type { Status } from '../../../run/status.ts';
import type { SearchResult, Ticket } from '../../../run/ticket.ts';
import { requireRecordFits } from '../record-limit.ts';
import { attachmentFiles } from './attachment-files.ts';
import { localEditor } from './local-editor.ts';
import { ensureParts } from './local-parts.ts';
import { localUserActions } from './local-user-actions.ts';
import { isCancelled, moveTo, stamp, type LocalAuthor, type StoredTicket } from './stored-ticket.ts';
import { TicketTable } from './ticket-table.ts';

const LANEKEEPER: LocalAuthor = { id: 'lanekeeper', name: 'Lanekeeper', kind: 'app' };

/** What a search and a read have in common. */
function overviewOf(stored: StoredTicket): Pick<Ticket, keyof Ticket & keyof SearchResult> {
  const { key, summary, labels, status, createdAt, updatedAt, comments } = stored;
  return {
    id: key,
    key,
    summary,
    labels,
    status,
    priority: 0,
    createdAt,
    revision: String(updatedAt),
    comments,
  };
}

export function createLocalTracker(
  { statuses }: LocalTrackerConfig,
  stateDir: string,
): Tracker & UserActions {
  const dir = join(stateDir, 'tickets');
  const table = new TicketTable(dir);
  const files = attachmentFiles(dir);

  const nameOf = (status: Status | null): string => (status === null ? 'CANCELLED' : statuses[status]);

  function toTicket(stored: StoredTicket): Ticket {
    const { updatedAt: _updatedAt, moves, part, criteria, ...rest } = stored;
    const blockers = part?.blockers ?? [];
    return {
      ...rest,
      ...overviewOf(stored),
      url: null,
      type: 'Task',
      statusName: stored.status === null && !isCancelled(stored) ? 'NEW' : nameOf(stored.status),
      blockers: blockers.map((key) => ({ id: key, key, done: table.find(key)?.status === 'done' })),
      criteriaField: { text: literalBullets(criteria), editedAt: 0 },
      parent: part?.parent ?? stored.epic,
      links: blockers.map((key) => ({ key, relation: 'is blocked by' })),
      moves: moves.map((move, index) => ({
        ...move,
        from: index === 0 ? 'readyForPlanning' : (moves[index - 1]?.to ?? null),
        toName: nameOf(move.to),
      })),
    };
  }

  return {
    ...localUserActions(table, files),
    editor: localEditor(table, files),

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

    ensureComment: async ({ key }, { marker, body, replaces }) =>
      table.change(key, (ticket) => {
        const posted = ticket.comments.find((comment) => comment.marker === marker);
        if (!posted) ticket.comments.push({ ...stamp(ticket), author: LANEKEEPER, body, marker });
        else if (replaces && posted.body !== body) {
          posted.body = body;
          stamp(ticket);
        }
      }),
    ensureParts: async ({ key }, parts) =>
      ensureParts(
        table,
        table.change(key, (parent) => parent),
        parts,
      ),
    ensureAttachment: async ({ key }, { name, text }) =>
      table.change(key, (ticket) => {
        if (!ticket.attachments.some((attachment) => attachment.name === name))
          files.attach(ticket, { name, bytes: Buffer.from(text) });
      }),
    readAttachment: async ({ key }, { name }) => files.read(key, name)?.toString() ?? null,
    attachmentBytes: async ({ key }, { name }) => files.read(key, name),
    async neighbour(key) {
      const stored = table.find(key);
      if (!stored) return null;
      const { summary, description, part, epic } = stored;
      return { summary, description, parent: part?.parent ?? epic, hasSecurityLevel: false };
    },
    async saveRecord({ key }, record) {
      requireRecordFits(key, record);
      table.change(key, (ticket) => (ticket.record = record));
    },

    statusName: (status) => statuses[status],

    diagnose: () =>
      checking('Local tracker', 'Fix the file, or set another stateDir.', async (subject) =>
        pass(subject, `Tickets in ${dir}: ${table.changedSince(0).length}`),
      ),
  };
}
