import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ServiceError } from '../../../basics/errors.ts';
import type { Upload } from '../../../run/ticket.ts';
import { stamp, type StoredTicket } from './stored-ticket.ts';

export interface AttachmentFiles {
  /** Takes the place of a file of that name. */
  attach(ticket: StoredTicket, upload: Upload): void;
  read(key: string, name: string): Buffer | null;
}

/** Each ticket's attachments are the files in a folder named for its key. */
export function attachmentFiles(dir: string): AttachmentFiles {
  function fileOf(key: string, name: string): string {
    if (name === basename(name) && /[^.]/.test(name)) return join(dir, key, name);
    throw new ServiceError('tracker', 'permanent', `"${name}" cannot be the name of an attachment.`);
  }

  return {
    attach(ticket, { name, bytes }) {
      // The file is whole before the ticket lists it, so one cut short by a kill is written again.
      const file = fileOf(ticket.key, name);
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      writeFileSync(file, bytes, { mode: 0o600, flush: true });
      const others = ticket.attachments.filter((attachment) => attachment.name !== name);
      ticket.attachments = [...others, { ...stamp(ticket), name }];
    },
    read(key, name) {
      const file = fileOf(key, name);
      return existsSync(file) ? readFileSync(file) : null;
    },
  };
}
