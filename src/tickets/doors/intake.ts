import { digest } from '../../basics/digest.ts';
import type { TicketDraft, Tracker, UserActions } from '../../ports/tracker.ts';
import type { Redact } from '../../redaction/redact-all.ts';
import type { Upload } from '../../run/ticket.ts';
import { formatTicketFile, parseTicketFile } from '../ticket-file.ts';
import { keepCopy } from './copies.ts';
import { fileOnce, type Filed, type FilingDeps } from './file-once.ts';

/** All that a door's adapter produces. */
export interface Submission {
  /** A ticket file. */
  text: string;
  /** What an error calls it. */
  name: string;
  /** Labels that the door adds. */
  labels?: string[];
  attachments?: Upload[];
}

export interface Intake extends FilingDeps {
  tracker: Pick<Tracker, 'read'> & Pick<UserActions, 'submit'>;
  redact: Redact;
  stateDir: string;
}

/** It holds the key, the epic and the lane's label. */
const FRONT_MATTER = /^\s*---[^]*?\n(?:---|\.\.\.)/g;

export function draftOf({ redact }: Pick<Intake, 'redact'>, submission: Submission): TicketDraft {
  const draft = parseTicketFile(redact(submission.text, FRONT_MATTER), submission.name);
  return { ...draft, labels: [...new Set([...draft.labels, ...(submission.labels ?? [])])] };
}

/** The one way in. The same ticket, or the same `delivery`, gives the key that it gave the first time. */
export async function fileTicket(intake: Intake, submission: Submission, delivery?: string): Promise<Filed> {
  const { attachments = [] } = submission;
  const uploads =
    attachments.length === 0
      ? {}
      : { attachments: await (await import('./uploads.ts')).checkedUploads(attachments, intake.redact) };
  const draft = { ...draftOf(intake, submission), ...uploads };
  if (delivery === undefined) return fileDraft(intake, draft);
  return fileOnce(intake, { kind: 'delivery', digest: delivery }, () => fileDraft(intake, draft));
}

async function fileDraft(intake: Intake, draft: TicketDraft): Promise<Filed> {
  const id = { kind: 'content', digest: contentDigest(draft) } as const;
  const file = (): Promise<Filed> =>
    fileOnce(intake, id, async (triedMsAgo) => {
      await keepCopy(intake.stateDir, id.digest, formatTicketFile(draft));
      return { key: await intake.tracker.submit(draft, triedMsAgo), duplicate: false };
    });

  const filed = await file();
  if (!filed.duplicate || (await intake.tracker.read(filed.key))) return filed;
  // The first one has been deleted, so its key would lead nowhere.
  await intake.submissions.forget(id, filed.key);
  return file();
}

/** Blind to what differs when the same ticket is saved or typed again. */
function contentDigest({ key, epic, labels, summary, description, attachments = [] }: TicketDraft): string {
  const files = attachments.map(({ name, bytes }) => [name, Buffer.from(bytes).toString('base64')]);
  const lines = `# ${summary}\n${description}`
    .normalize()
    .split('\n')
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .map((line) => (/^#{1,6} /.test(line) ? line.toLowerCase().replace(/ ?:$/, '') : line));
  return digest([key, epic, labels.map((label) => label.toLowerCase()).toSorted(), lines, ...files]);
}
