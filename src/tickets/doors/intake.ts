import { digest } from '../../basics/digest.ts';
import {
  withCriteriaInDescription,
  type TicketDraft,
  type Tracker,
  type UserActions,
} from '../../ports/tracker.ts';
import { redactOwn, type Redact } from '../../redaction/redact-all.ts';
import type { Upload } from '../../run/ticket.ts';
import { formatTicketFile, parseTicketFile } from '../ticket-file.ts';
import { keepCopy } from './copies.ts';
import { fileOnce, type Filed, type FilingDeps } from './file-once.ts';

/** A ticket file with what an error calls it, or a ticket that came in fields. */
export type Submission = ({ text: string; name: string } | { draft: TicketDraft }) & {
  /** Labels that the door adds. */
  labels?: string[];
  attachments?: Upload[];
};

export interface Intake extends FilingDeps {
  tracker: Pick<Tracker, 'read'> & Pick<UserActions, 'submit'>;
  redact: Redact;
  stateDir: string;
}

/** It holds the key, the epic and the lane's label. */
const FRONT_MATTER = /^\s*---[^]*?\n(?:---|\.\.\.)/g;

export function draftOf({ redact }: Pick<Intake, 'redact'>, submission: Submission): TicketDraft {
  const draft =
    'draft' in submission
      ? redactDraft(submission.draft, redact)
      : parseTicketFile(redact(submission.text, FRONT_MATTER), submission.name);
  return { ...draft, labels: [...new Set([...draft.labels, ...(submission.labels ?? [])])] };
}

function redactDraft(draft: TicketDraft, redact: Redact): TicketDraft {
  return {
    ...draft,
    summary: redact(draft.summary),
    description: redact(draft.description),
    criteria: draft.criteria?.map((criterion) => redact(criterion)),
    labels: draft.labels.map((label) => redactOwn(label, redact)),
  };
}

export async function draftWithUploads(
  intake: Pick<Intake, 'redact'>,
  submission: Submission,
): Promise<TicketDraft> {
  const { attachments = [] } = submission;
  const draft = draftOf(intake, submission);
  if (attachments.length === 0) return draft;
  const { checkedUploads } = await import('./uploads.ts');
  return { ...draft, attachments: await checkedUploads(attachments, intake.redact) };
}

/**
 * Every door files its tickets here. The same ticket, or the same `delivery`, gives the key that it gave the first
 * time.
 */
export async function fileTicket(intake: Intake, submission: Submission, delivery?: string): Promise<Filed> {
  const draft = await draftWithUploads(intake, submission);
  if (delivery === undefined) return fileDraft(intake, draft);
  return fileOnce(intake, { kind: 'delivery', digest: delivery }, () => fileDraft(intake, draft));
}

async function fileDraft(intake: Intake, draft: TicketDraft): Promise<Filed> {
  const id = { kind: 'content', digest: contentDigest(withCriteriaInDescription(draft)) } as const;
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
