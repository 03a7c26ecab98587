import { existsSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { digest } from '../../basics/digest.ts';
import { writeWhole } from '../../basics/write-whole.ts';
import type { Log } from '../../ports/log.ts';
import { formatTicketFile } from '../ticket-file.ts';
import type { Filed } from './file-once.ts';
import { isRefused, setAside, ticketFilesIn } from './folder.ts';
import { draftOf, fileTicket, type Intake, type Submission } from './intake.ts';

const waitingIn = (stateDir: string): string => join(stateDir, 'submissions', 'waiting');

/** A webhook's ticket file, on disk and named for the delivery. */
export interface Kept {
  file: string;
  text: string;
}

/** Slack waits three seconds and GitHub never sends twice, so a delivery is on disk before the tracker is asked. */
export async function keepDelivery(intake: Intake, submission: Submission, id: string): Promise<Kept> {
  const file = join(waitingIn(intake.stateDir), `${digest(id)}.md`);
  const text = formatTicketFile(draftOf(intake, submission));
  await writeWhole(file, text);
  return { file, text };
}

/** The file stays until it is filed or refused. */
export async function fileDelivery(intake: Intake, { file, text }: Kept, log: Log): Promise<Filed> {
  try {
    const filed = await fileTicket(intake, { text, name: 'The delivery' }, basename(file, '.md'));
    log.info({ ticket: filed.key, duplicate: filed.duplicate, door: 'webhook' }, 'ticket filed');
    await rm(file, { force: true });
    return filed;
  } catch (error) {
    if (isRefused(error) && existsSync(file)) await setAside(file, intake.redact(error.message), log);
    throw error;
  }
}

export function deliveriesIn(stateDir: string): Promise<string[]> {
  return ticketFilesIn(waitingIn(stateDir));
}

/** Files what an outage or a kill left waiting, and says how many. */
export async function takeDeliveries(intake: Intake, log: Log): Promise<number> {
  let taken = 0;
  for (const file of await deliveriesIn(intake.stateDir)) {
    // Its own request may have filed it since the folder was listed.
    if (!existsSync(file)) continue;
    try {
      await fileDelivery(intake, { file, text: readFileSync(file, 'utf8') }, log);
      taken += 1;
    } catch (error) {
      if (!isRefused(error)) throw error;
    }
  }
  return taken;
}
