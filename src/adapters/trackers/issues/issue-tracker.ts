import { ServiceError } from '../../../basics/errors.ts';
import type { IssuesConfig } from '../../../config/tracker.ts';
import type { Tracker, UserActions } from '../../../ports/tracker.ts';
import type { Attachment, SearchResult, TicketRef } from '../../../run/ticket.ts';
import type { TrackerDeps } from '../deps.ts';
import { requireRecordFits } from '../record-limit.ts';
import { openBoard } from './board.ts';
import { diagnose } from './diagnose.ts';
import { locate, prefixOf, refOf } from './keys.ts';
import { documentsIn, textOf } from './reading/attachments.ts';
import { download } from './reading/download.ts';
import { findIssue } from './reading/find-issue.ts';
import { remarksOn } from './reading/history.ts';
import { labelReader } from './reading/lane-labels.ts';
import { QuietIssues } from './reading/quiet-issues.ts';
import { Changes, resultOf } from './reading/search.ts';
import { neighbourOf, ticketOf } from './reading/ticket-of.ts';
import { viewOf, type View } from './reading/view.ts';
import { issueUserActions } from './user-actions.ts';
import { ensureDocument, ensureNote, ensureRecord } from './writing/comments.ts';
import { ensureParts } from './writing/filing.ts';
import { ensureLabels } from './writing/labels.ts';
import { moveTo } from './writing/moves.ts';
import { keepUp } from './writing/upkeep.ts';

/** A withdrawal takes two: its comment, then its labels. */
const MOST_UPKEEP_ROUNDS = 3;

/** A repository's issues on GitHub or Gitea. Stages are labels, and all that we keep on a ticket is in our comments. */
export async function createIssueTracker(
  config: IssuesConfig,
  deps: TrackerDeps,
): Promise<Tracker & UserActions> {
  const board = await openBoard(config, deps);
  const { transport } = board.vendor;
  const changes = new Changes(board);
  const quiet = new QuietIssues(board);
  const labelsOf = labelReader(board);
  let needsLabels = deps.isDaemon === true;

  function gone({ key }: TicketRef): never {
    throw new ServiceError('tracker', 'permanent', `${key} is no longer an issue of ${config.repo}.`);
  }

  const numberOf = (ticket: TicketRef): number => locate(config, ticket.id)?.number ?? gone(ticket);

  /** A read may write too, so all work on one issue takes turns. */
  const onIssue = <Result>(number: number, work: (number: number) => Promise<Result>): Promise<Result> =>
    board.inTurn(`issue ${number}`, () => transport.retrying(() => work(number)));

  async function look(idOrKey: string): Promise<View | null> {
    const issue = await findIssue(board, idOrKey);
    return issue && viewOf(board, issue);
  }

  async function bytesOf(ticket: TicketRef, { id }: Attachment): Promise<Uint8Array | null> {
    const number = numberOf(ticket);
    if (/^https?:/.test(id) && URL.canParse(id)) return download(board, number, new URL(id));
    const stored = documentsIn(await transport.retrying(() => remarksOn(board, number))).find(
      (one) => one.id === id,
    );
    const text = stored ? textOf(stored) : null;
    return text === null ? null : Buffer.from(text);
  }

  return {
    ...issueUserActions(board),

    async *search(changedWithinMs) {
      if (needsLabels) await transport.retrying(() => ensureLabels(board, Object.values(config.stageLabels)));
      needsLabels = false;
      yield* await changes.take(changedWithinMs === null, async (issues) => {
        await quiet.learn(issues);
        const results: SearchResult[] = [];
        for (const issue of issues)
          results.push(resultOf(config, issue, await labelsOf(issue), quiet.has(issue)));
        return results;
      });
    },

    async read(idOrKey) {
      const wanted = locate(config, idOrKey);
      if (!wanted) return null;
      return onIssue(wanted.number, async () => {
        let view = await look(idOrKey);
        for (let round = 0; deps.isDaemon && round < MOST_UPKEEP_ROUNDS; round++) {
          if (!view || !(await keepUp(board, view))) break;
          view = await look(idOrKey);
        }
        return view && ticketOf(board, view, await labelsOf(view.issue));
      });
    },

    matchesQuery: async ({ id }) => (await transport.retrying(() => findIssue(board, id))) !== null,

    hasProject: async (project) => project === prefixOf(config),

    ensureStatus: (ticket, to) =>
      onIssue(numberOf(ticket), async () => {
        const view = (await look(ticket.id)) ?? gone(ticket);
        // A label that we add must never start work on an outsider's unapproved text.
        if (view.status !== to && (view.status !== ticket.status || !view.isTrusted)) return 'overtaken';
        await moveTo(board, view, to);
        return 'there';
      }),

    ensureComment: (ticket, { marker, body, replaces }) =>
      onIssue(numberOf(ticket), (number) => ensureNote(board, number, { marker, body, replaces })),
    ensureParts: (ticket, parts) =>
      onIssue(numberOf(ticket), async () => {
        const parent = (await findIssue(board, ticket.id)) ?? gone(ticket);
        return (await ensureParts(board, parent, parts)).map((part) => refOf(config, part));
      }),
    ensureAttachment: (ticket, document) =>
      onIssue(numberOf(ticket), (number) => ensureDocument(board, number, document)),
    async readAttachment(ticket, attachment) {
      const bytes = await bytesOf(ticket, attachment);
      return bytes && Buffer.from(bytes).toString();
    },
    attachmentBytes: bytesOf,
    neighbour: (key) =>
      transport.retrying(async () => {
        const view = await look(key);
        return view && neighbourOf(board, view);
      }),
    async saveRecord(ticket, record) {
      requireRecordFits(ticket.key, record);
      await onIssue(numberOf(ticket), (number) => ensureRecord(board, number, record));
    },

    statusName: (status) => config.stageLabels[status],

    diagnose: () => diagnose(board),
  };
}
