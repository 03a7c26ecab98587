import { distinctBy } from '../../../../basics/lists.ts';
import type { IssuesConfig } from '../../../../config/tracker.ts';
import { DAY_MS } from '../../../../run/spend.ts';
import type { Status } from '../../../../run/status.ts';
import type { SearchResult } from '../../../../run/ticket.ts';
import type { Query } from '../../../http/client.ts';
import type { Board } from '../board.ts';
import { refOf } from '../keys.ts';
import { Issues, type Issue } from '../wire.ts';
import { stagesOn } from './stage-labels.ts';

/** Changes need not show in the order of their times, so a poll reaches back past the newest that was seen. */
const OVERLAP_MS = 60_000;
const CLOSED_LATELY_MS = 7 * DAY_MS;
/** After this, the second in which a change was made is over on the forge's clock too. */
const SECOND_IS_OVER_MS = 1500;

/** Lists what has changed. Its cursor uses the forge's timestamps, and does not move while nothing changes. */
export class Changes {
  readonly #board: Board;
  #since: number | null = null;
  #newest = { time: 0, seenAt: 0 };

  constructor(board: Board) {
    this.#board = board;
  }

  /** With `everything`, all open issues and those that were closed lately. If `use` fails, the same come again. */
  async take<Result>(everything: boolean, use: (issues: Issue[]) => Promise<Result>): Promise<Result> {
    const since = everything ? null : this.#since;
    const listed = await this.#board.vendor.transport.retrying(() =>
      since === null ? this.#sweep() : this.#list('updated', { state: 'all', ...sinceQuery(since) }),
    );
    const issues = distinctBy(listed, ({ number }) => String(number));
    const result = await use(issues.filter(({ isPullRequest }) => !isPullRequest));
    this.#advance(listed, since ?? 0);
    return result;
  }

  async #sweep(): Promise<Issue[]> {
    let hasMore = false;
    const first = await this.#list('updated', { state: 'all' }, () => (hasMore = true));
    if (!hasMore) return first;
    const lately = sinceQuery(Math.max(...first.map(({ updatedAt }) => updatedAt)) - CLOSED_LATELY_MS);
    const open = await this.#list('created', { state: 'open' });
    return [...first, ...open, ...(await this.#list('updated', { state: 'closed', ...lately }, () => true))];
  }

  #list(order: 'created' | 'updated', query: Query, enough?: () => boolean): Promise<Issue[]> {
    const { client, root, vendor } = this.#board;
    return client.list(`${root}/issues`, Issues, { ...vendor.listQuery(order), ...query }, enough);
  }

  #advance(listed: Issue[], since: number): void {
    const times = listed.map(({ updatedAt }) => updatedAt).toSorted((a, b) => b - a);
    const [newest = 0] = times;
    if (newest !== this.#newest.time) this.#newest = { time: newest, seenAt: performance.now() };
    // In whole minutes, so that most changes leave the address, and so its ETag, as it is.
    const overlapping = Math.floor(newest / OVERLAP_MS - 1) * OVERLAP_MS;
    // After a bulk edit the overlap would fill several pages in every poll, so it is given up.
    const crowdedAt = times[this.#board.vendor.pageSize / 2];
    const isOver = performance.now() - this.#newest.seenAt > SECOND_IS_OVER_MS;
    const pastCrowd = crowdedAt === undefined ? 0 : Math.min(crowdedAt + 1000, isOver ? Infinity : newest);
    this.#since = Math.max(since, overlapping, pastCrowd);
  }
}

export function sinceQuery(time: number): Query {
  return time > 0 ? { since: new Date(time).toISOString().replace(/\.\d+Z$/, 'Z') } : {};
}

/** A list does not say who added a label or when, so this errs towards having the issue read. */
export function resultOf(
  config: IssuesConfig,
  issue: Issue,
  labels: string[],
  isQuiet: boolean,
): SearchResult {
  const { createdAt, updatedAt, revision, hasComments } = issue;
  const stages = stagesOn(config, issue);
  return {
    ...refOf(config, issue),
    summary: issue.title,
    labels,
    status: likelyStatus(issue, stages),
    priority: 0,
    createdAt,
    updatedAt,
    revision,
    hasRecord: hasComments && stages.length > 0,
    mayHaveBeenReady: true,
    comments: !hasComments || isQuiet ? [] : null,
  };
}

function likelyStatus({ isOpen, isDropped }: Issue, stages: Status[]): Status | null {
  if (!isOpen) return isDropped ? null : 'done';
  return (
    stages.find((stage) => stage === 'readyForPlanning' || stage === 'planApproved') ?? stages.at(-1) ?? null
  );
}
