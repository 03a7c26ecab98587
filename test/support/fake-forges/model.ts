import { git, mergeInto, tipOf, writeRef, type MergeMethod } from './bare-repository.ts';

export type CheckState = 'pending' | 'passed' | 'failed' | 'skipped';

export interface FakePullRequest {
  number: number;
  repository: string;
  branch: string;
  base: string;
  title: string;
  body: string;
  state: 'open' | 'merged' | 'closed';
  isDraft: boolean;
  labels: string[];
  reviewers: string[];
}

export interface InlineComment {
  file: string;
  line: number | null;
  text: string;
}

export interface RequestedChanges {
  by?: string;
  canWrite?: boolean;
  body?: string;
  comments?: InlineComment[];
}

export interface FakeReview {
  id: number;
  by: string;
  verdict: 'changes' | 'approved' | 'commented';
  dismissed: boolean;
  body: string;
  comments: (InlineComment & { id: number; inReplyTo?: number })[];
}

interface Details {
  head: string;
  fork: string | null;
  mergeCommit: string | null;
  reviews: FakeReview[];
  comments: { id: number; by: string; text: string }[];
  /** The first comments of resolved threads. */
  resolved: number[];
}

type Opening = Pick<FakePullRequest, 'repository' | 'branch' | 'base' | 'title'> & {
  body?: string;
  isDraft?: boolean;
  /** The owner of the fork that it comes from. */
  fork?: string;
};

export const TOKEN = 'forge-token-for-tests';
/** The account that the token belongs to. */
export const US = 'lanekeeper';
/** A label and an account that do not exist. */
export const UNKNOWN = 'unknown';

/** Ids rise with time, so each doubles as a clock reading. */
export const timeOf = (id: number) => new Date(Date.UTC(2026, 0, 1) + id * 1000).toISOString();

/** What every fake forge knows, in no vendor's words. Numbers are unique across repositories. */
export function createModel(repositories: Record<string, string>) {
  const pullRequests: FakePullRequest[] = [];
  const details: Details[] = [];
  const checks: { id: number; commit: string; name: string; state: CheckState; log: string }[] = [];
  const statuses: { id: number; commit: string; context: string; state: string; description: string }[] = [];
  const writers = new Set([US]);
  let lastId = 1000;
  const nextId = () => ++lastId;

  const tip = (repository: string, branch: string) => tipOf(repositories[repository], branch);

  /** An open pull request follows its branch, and closes when that is deleted. */
  function look(number: number) {
    const [pull, more] = [pullRequests[number - 1], details[number - 1]];
    if (!pull) throw new Error(`The fake forge has no pull request ${number}.`);
    if (pull.state === 'open') {
      const head = tip(pull.repository, pull.branch);
      if (head === null) pull.state = 'closed';
      else if (head !== more.head) {
        more.head = head;
        writeRef(repositories[pull.repository], `refs/pull/${number}/head`, head);
      }
    }
    return { ...pull, ...more };
  }

  function review(
    number: number,
    verdict: FakeReview['verdict'],
    what: RequestedChanges,
    inReplyTo?: number,
  ) {
    const { by = 'reviewer', canWrite = true, body = '', comments = [] } = what;
    if (canWrite) writers.add(by);
    else writers.delete(by);
    const numbered = comments.map((comment) => ({ ...comment, id: nextId(), inReplyTo }));
    // Left free for forges on which a review's body is a comment of its own.
    nextId();
    const added = { id: nextId(), by, verdict, dismissed: false, body, comments: numbered };
    look(number).reviews.push(added);
    return added;
  }

  function say(number: number, text: string, { by = 'reviewer', canWrite = true } = {}) {
    if (canWrite) writers.add(by);
    const comment = { id: nextId(), by, text };
    look(number).comments.push(comment);
    return comment;
  }

  /** The comments on lines, by thread. */
  function threadsOn(number: number) {
    const all = look(number).reviews.flatMap(({ by, comments }) =>
      comments.map((comment) => ({ ...comment, by })),
    );
    return all
      .filter(({ inReplyTo }) => !inReplyTo)
      .map((first) => [first, ...all.filter(({ inReplyTo }) => inReplyTo === first.id)]);
  }

  const statusesOn = (commit: string) => [
    ...new Map(statuses.filter((one) => one.commit === commit).map((one) => [one.context, one])).values(),
  ];

  /** What people and CI do, and what they see. */
  const controls = {
    pullRequests,
    open: ({ repository, branch, base, title, body = '', isDraft = false, fork }: Opening) => {
      if (tip(repository, branch) === null) throw new Error(`${repository} has no branch ${branch}.`);
      const number = pullRequests.length + 1;
      pullRequests.push({
        number,
        repository,
        branch,
        base,
        title,
        body,
        state: 'open',
        isDraft,
        labels: [],
        reviewers: [],
      });
      details.push({
        head: '',
        fork: fork ?? null,
        mergeCommit: null,
        reviews: [],
        comments: [],
        resolved: [],
      });
      look(number);
      return pullRequests[number - 1];
    },
    merge: (number: number, method: MergeMethod = 'merge', { deleteBranch = false } = {}) => {
      const { repository, branch, base, head, title, state } = look(number);
      if (state !== 'open') throw new Error(`Pull request ${number} is ${state}.`);
      const bare = repositories[repository];
      details[number - 1].mergeCommit = mergeInto(bare, base, head, method, `${title} (#${number})`);
      pullRequests[number - 1].state = 'merged';
      if (deleteBranch) git(bare, 'update-ref', '-d', `refs/heads/${branch}`);
    },
    closePullRequest: (number: number) => {
      look(number);
      pullRequests[number - 1].state = 'closed';
    },
    /** Finishes the pending run of that name, or else adds a re-run. */
    setCheck: (commit: string, name: string, state: CheckState, log = '') => {
      const running = checks.find(
        (one) => one.commit === commit && one.name === name && one.state === 'pending',
      );
      if (running) Object.assign(running, { state, log });
      else checks.push({ id: nextId(), commit, name, state, log });
    },
    /** Takes `passed` and `failed` as well as `success`, `pending`, `failure` and `error`. */
    setStatus: (commit: string, context: string, state: string, description = '') => {
      const named = { passed: 'success', failed: 'failure' }[state] ?? state;
      const status = { id: nextId(), commit, context, state: named, description };
      statuses.push(status);
      return status;
    },
    grantWrite: (login: string) => void writers.add(login),
    /** `success`, `pending` or `failure`. */
    gate: (commit: string) => statusesOn(commit).find(({ context }) => context === 'lanekeeper/gate')?.state,
    requestChanges: (number: number, what: RequestedChanges) => review(number, 'changes', what),
    approve: (number: number, by = 'reviewer') =>
      review(number, 'approved', { by, canWrite: writers.has(by) }),
    /** Inline comments with no verdict, in a thread of their own or in reply to a comment's id. */
    remark: (number: number, what: RequestedChanges, inReplyTo?: number) =>
      review(number, 'commented', what, inReplyTo),
    /** A comment in the main conversation. */
    say,
    resolve: (number: number, thread: number) => void look(number).resolved.push(thread),
    /** What our account has said in the main conversation, and in each thread. */
    replies: (number: number) => look(number).comments.flatMap(({ by, text }) => (by === US ? text : [])),
    threads: (number: number) =>
      threadsOn(number).map((thread) => thread.map(({ by, text }) => `${by}: ${text}`)),
  };

  return {
    controls,
    writers,
    nextId,
    tip,
    look,
    statusesOn,
    /** Whether the repository exists, and has that pull request if one is named. */
    has: (repository: string, number?: string) =>
      number ? pullRequests[+number - 1]?.repository === repository : Object.hasOwn(repositories, repository),
    openFrom: (repository: string, branch: string) =>
      pullRequests
        .filter((pull) => pull.repository === repository && pull.branch === branch)
        .map(({ number }) => look(number))
        .find(({ state, fork }) => state === 'open' && !fork),
    /** Each reviewer's latest approval or request. */
    verdictsOn(number: number) {
      const verdicts = look(number).reviews.filter(({ verdict }) => verdict !== 'commented');
      return [...new Map(verdicts.map((one) => [one.by, one])).values()].filter(
        ({ dismissed }) => !dismissed,
      );
    },
    pullsIn: (repository: string, branch?: string) =>
      pullRequests
        .filter((pull) => pull.repository === repository && pull.branch === (branch ?? pull.branch))
        .map(({ number }) => look(number))
        .toReversed(),
    isAhead: (repository: string, branch: string, base: string) =>
      git(repositories[repository], 'rev-list', '--count', `refs/heads/${base}..refs/heads/${branch}`) !==
      '0',
    checksOn: (commit: string) => checks.filter((check) => check.commit === commit),
    check: (id: number) => checks.find((check) => check.id === id),
    edit(number: number, { title, body }: { title?: string; body?: string }) {
      const pull = pullRequests[number - 1];
      Object.assign(pull, { title: title ?? pull.title, body: body ?? pull.body });
      return look(number);
    },
    threadsOn,
    comment: (number: number, text: string) => say(number, text, { by: US }),
    /** Null for a line that the diff does not have, which here is any past the hundredth. */
    commentOnLine: (number: number, comment: InlineComment) =>
      (comment.line ?? 0) > 100 ? null : review(number, 'commented', { by: US, comments: [comment] }),
    /** Null when there is no such thread. */
    reply(number: number, thread: number, text: string) {
      const [first] = threadsOn(number).find(([{ id }]) => id === thread) ?? [];
      return first ? review(number, 'commented', { by: US, comments: [{ ...first, text }] }, thread) : null;
    },
    add(number: number, list: 'labels' | 'reviewers', names: string[]) {
      const pull = pullRequests[number - 1];
      pull[list] = [...new Set([...pull[list], ...names])];
      return look(number);
    },
    updatedAt: ({ number, reviews, comments }) =>
      timeOf(Math.max(number, ...[...reviews, ...comments].map(({ id }) => id))),
  };
}

export type Model = ReturnType<typeof createModel>;
export type SeenPull = ReturnType<Model['look']>;
