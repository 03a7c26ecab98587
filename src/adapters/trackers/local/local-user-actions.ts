import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../../../basics/errors.ts';
import type { UserActions } from '../../../ports/tracker.ts';
import type { AttachmentFiles } from './attachment-files.ts';
import { blankTicket, isCancelled, moveTo, stamp, terminalUser, type StoredTicket } from './stored-ticket.ts';
import type { TicketTable } from './ticket-table.ts';

// A key names a folder and a branch.
const KEY = /^[A-Za-z0-9][\w-]{0,63}$/;

export function localUserActions(table: TicketTable, files: AttachmentFiles): UserActions {
  return {
    async submit({ key: wanted, attachments = [], criteria = [], ...fields }, triedMsAgo?: number) {
      const content = { ...fields, criteria };
      if (wanted !== null && !KEY.test(wanted)) {
        throw new UsageError(
          `"${wanted}" cannot be a ticket's key. Use up to 64 letters, digits and hyphens, such as PAY-7.`,
        );
      }
      const holdsIt = (ticket: StoredTicket): boolean =>
        isDeepStrictEqual(ticket, { ...ticket, ...content }) &&
        attachments.every(({ name, bytes }) => files.read(ticket.key, name)?.equals(bytes));
      const earlier = wanted === null && triedMsAgo !== undefined && table.changedSince(0).find(holdsIt);
      if (earlier) return earlier.key;
      return table.put(wanted, (key, existing) => {
        if (existing && holdsIt(existing) && !isCancelled(existing)) return existing;
        const ticket = { ...(existing ?? blankTicket(key)), ...content };
        for (const upload of attachments) files.attach(ticket, upload);
        moveTo(ticket, 'readyForPlanning', terminalUser());
        return ticket;
      });
    },

    async comment(key, body) {
      table.change(key, (ticket) =>
        ticket.comments.push({ ...stamp(ticket), author: terminalUser(), body, marker: null }),
      );
    },

    async move(key, to) {
      table.change(key, (ticket) => {
        if (ticket.status !== to) moveTo(ticket, to, terminalUser());
      });
    },
  };
}
