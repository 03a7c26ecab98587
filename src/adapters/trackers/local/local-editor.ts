import { UsageError } from '../../../basics/errors.ts';
import type { TicketEditor } from '../../../ports/tracker.ts';
import type { AttachmentFiles } from './attachment-files.ts';
import { isCancelled, moveTo, stamp, terminalUser, type StoredTicket } from './stored-ticket.ts';
import type { TicketTable } from './ticket-table.ts';

export function localEditor(table: TicketTable, files: AttachmentFiles): TicketEditor {
  return {
    draft: async (wanted) =>
      table.change(wanted, ({ key, summary, description, criteria, labels, epic }) => {
        return { key, summary, description, criteria, labels, epic };
      }),

    edit: async (key, { summary, description, criteria = [], labels, epic, attachments = [] }) =>
      table.change(key, (ticket) => {
        requireUnfinished(ticket, 'edited');
        Object.assign(ticket, { summary, description, criteria, labels, epic });
        for (const upload of attachments) files.attach(ticket, upload);
        if (isCancelled(ticket)) moveTo(ticket, 'readyForPlanning', terminalUser());
        else stamp(ticket);
      }),

    cancel: async (key) =>
      table.change(key, (ticket) => {
        requireUnfinished(ticket, 'cancelled');
        if (!isCancelled(ticket)) moveTo(ticket, null, terminalUser());
      }),
  };
}

function requireUnfinished({ key, status }: StoredTicket, action: string): void {
  if (status === 'done')
    throw new UsageError(`${key} is done, so it cannot be ${action}. File a new ticket for more work.`);
}
