import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { digest } from '../../basics/digest.ts';
import { diskFaultAsOutage } from '../../basics/errors.ts';
import { writeWhole } from '../../basics/write-whole.ts';
import type { Receipts } from '../../ports/receipts.ts';

/** Files rather than rows, so that a call is safe even when the database write after it is what fails. */
export function fileReceipts(stateDir: string): Receipts {
  const folderOf = (runId: string): string => join(stateDir, 'receipts', digest(runId));
  return {
    async find(runId, callId) {
      const file = join(folderOf(runId), callId);
      return existsSync(file) ? (JSON.parse(await readFile(file, 'utf8')) as unknown) : null;
    },
    keep: (runId, callId, receipt) => writeWhole(join(folderOf(runId), callId), JSON.stringify(receipt)),
    // The others are called inside a step, whose disk faults are classified for it.
    clear: (runId) =>
      rm(folderOf(runId), { recursive: true, force: true }).catch((error: unknown) => {
        throw diskFaultAsOutage(error);
      }),
  };
}
