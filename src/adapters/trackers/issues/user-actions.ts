import { isUtf8 } from 'node:buffer';
import { digest } from '../../../basics/digest.ts';
import { messageOf, ServiceError, UsageError } from '../../../basics/errors.ts';
import { withCriteriaInDescription, type UserActions } from '../../../ports/tracker.ts';
import type { Status } from '../../../run/status.ts';
import type { Upload } from '../../../run/ticket.ts';
import type { Board } from './board.ts';
import { keyOf } from './keys.ts';
import { findIssue } from './reading/find-issue.ts';
import { viewOf, type View } from './reading/view.ts';
import { postable } from './text/limit.ts';
import type { Issue } from './wire.ts';
import { ensureDocument, postComment } from './writing/comments.ts';
import { filedIssues, openIssue } from './writing/filing.ts';
import { moveTo } from './writing/moves.ts';

/** For a forge whose clock is behind ours. */
const CLOCK_SLACK_MS = 10 * 60_000;

/** A person's comment has no marker, so the request that makes one is never retried here. */
export function issueUserActions(board: Board): UserActions {
  const { config, vendor } = board;

  async function existing(key: string): Promise<View> {
    const issue = await findIssue(board, key);
    if (issue) return viewOf(board, issue);
    throw new UsageError(`${config.repo} has no issue ${key}. Its keys look like ${keyOf(config, 7)}.`);
  }

  function requireHandedOver({ issue, isTrusted }: View): void {
    if (isTrusted) return;
    const fix = `Read it, then hand it over with the label ${config.stageLabels.readyForPlanning}.`;
    throw new UsageError(`${keyOf(config, issue.number)} is an outsider's issue. ${fix}`);
  }

  const move = (key: string, to: Status): Promise<void> =>
    vendor.transport.retrying(async () => {
      const view = await existing(key);
      if (to !== 'readyForPlanning') requireHandedOver(view);
      await moveTo(board, view, to);
    });

  return {
    async submit(given, triedMsAgo?: number) {
      const { key: _wanted, attachments = [], ...draft } = withCriteriaInDescription(given);
      const unfit = attachments.find((file) => !isText(file) && !vendor.upload);
      if (unfit)
        throw new UsageError(
          `GitHub takes no files from a program. Leave out ${unfit.name}, and add it to the issue yourself.`,
        );
      const marker = digest([draft, attachments.map(({ name, bytes }) => [name, bytes.length])]);
      const from = Date.now() - (triedMsAgo ?? 0) - CLOCK_SLACK_MS;
      const tried =
        triedMsAgo === undefined ? [] : await filedIssues(board, ({ createdAt }) => createdAt < from);
      const earlier = tried.find(({ filing }) => filing.marker === marker)?.issue;
      const issue =
        earlier ?? (await openIssue(board, draft, { marker, epic: draft.epic, parent: null, blockers: [] }));
      const key = keyOf(config, issue.number);
      if (earlier && (await viewOf(board, earlier)).moves.length > 0) return key;
      try {
        for (const file of attachments) await attach(board, issue, file);
        await move(key, 'readyForPlanning');
      } catch (cause) {
        const message = `${key} is filed, but not handed over: ${messageOf(cause)} The same text, submitted again, hands it over.`;
        throw new ServiceError('tracker', cause instanceof ServiceError ? cause.kind : 'permanent', message, {
          cause,
        });
      }
      return key;
    },

    async comment(key, body) {
      const view = await vendor.transport.retrying(() => existing(key));
      requireHandedOver(view);
      await postComment(board, view.issue.number, postable(body));
    },

    move,
  };
}

function isText({ bytes }: Upload): boolean {
  return (
    isUtf8(bytes) && !bytes.includes(0) && !Buffer.from(bytes).subarray(0, 5).equals(Buffer.from('%PDF-'))
  );
}

/** Text goes into a comment, since Gitea takes only some kinds of file and GitHub none. */
async function attach(board: Board, issue: Issue, file: Upload): Promise<void> {
  if (isText(file))
    await ensureDocument(board, issue.number, { name: file.name, text: Buffer.from(file.bytes).toString() });
  else if (!issue.assets.some(({ name }) => name === file.name))
    await board.vendor.upload?.(issue.number, file);
}
