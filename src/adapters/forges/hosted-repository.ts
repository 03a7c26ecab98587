import { ServiceError } from '../../basics/errors.ts';
import { code, oneLine, shorten } from '../../basics/markdown.ts';
import { failure, type Diagnosis } from '../../ports/diagnosis.ts';
import type {
  ForgeRepository,
  GateStatus,
  HeadOf,
  PullRequest,
  PullRequestDraft,
} from '../../ports/forge.ts';
import { HttpFault } from '../http/faults.ts';
import type { Transport } from '../http/transport.ts';
import { Conversations, isDeclined, type ConversationApi } from './conversation.ts';
import { sameText } from './text.ts';

// The lowest limits among the forges.
const TITLE_LIMIT = 250;

const GATE_DESCRIPTION_LIMIT = 140;

/** How a person marks a draft on GitLab and Gitea. */
const DRAFT_PREFIX = /^(?:(?:draft|wip):|\[(?:draft|wip)\]|\(draft\))\s*/i;

/** A vendor's plain API calls. Checking before a write, retries and limits are the same for all vendors, and live here. */
export interface RepositoryApi
  extends
    ConversationApi,
    Pick<ForgeRepository, 'pullRequestsFrom' | 'pullRequest' | 'checksOn' | 'checkOutput' | 'diagnose'> {
  open(draft: PullRequestDraft): Promise<PullRequest>;
  edit(number: number, text: { title: string; body: string }): Promise<PullRequest>;
  hasGateStatus(commit: string, gate: GateStatus, on?: HeadOf): Promise<boolean>;
  postGateStatus(commit: string, gate: GateStatus, on?: HeadOf): Promise<void>;
  mayWrite?(account: string): Promise<boolean | null>;
  /** Each of these changes nothing when it is made a second time. */
  addLabel(number: number, label: string): Promise<void>;
  addReviewer(number: number, name: string): Promise<void>;
}

/** GitHub answers 422 for every invalid pull request, and only its wording tells a duplicate. */
function isDuplicate(error: unknown): error is HttpFault {
  if (!(error instanceof HttpFault)) return false;
  return error.status === 409 || (error.status === 422 && /already exists/i.test(error.message));
}

async function ensurePullRequest(api: RepositoryApi, draft: PullRequestDraft): Promise<PullRequest> {
  const title = shorten(oneLine(draft.title), TITLE_LIMIT - '[Draft] '.length);
  const body = api.escape?.(draft.body) ?? draft.body;
  const open = (await api.pullRequestsFrom(draft.branch)).find(({ state }) => state === 'open');
  if (open === undefined) {
    return api.open({ ...draft, title, body }).catch((error: unknown) => {
      if (!isDuplicate(error)) throw error;
      const advice = "It is not listed yet. If the repository has moved, update the lane's forgeRepo.";
      throw new ServiceError('forge', 'transient', `${error.message} ${advice}`);
    });
  }
  const kept = DRAFT_PREFIX.test(title) ? title : (DRAFT_PREFIX.exec(open.title)?.[0] ?? '') + title;
  if (open.title === kept && sameText(open.body, body)) return open;
  return api.edit(open.number, { title: kept, body });
}

async function ensureDescription(
  api: RepositoryApi,
  number: number,
  edit: (body: string) => string,
): Promise<void> {
  const { title, body: old, state } = await api.pullRequest(number);
  const body = api.escape?.(edit(old)) ?? edit(old);
  if (sameText(old, body)) return;
  await api.edit(number, { title, body }).catch((error: unknown) => {
    // Bitbucket edits only an open one.
    if (state === 'open' || !isDeclined(error)) throw error;
  });
}

async function ensureGateStatus(
  api: RepositoryApi,
  commit: string,
  { state, description }: GateStatus,
  on?: HeadOf,
): Promise<void> {
  // GitHub refuses characters beyond the basic plane here.
  const plain = oneLine(description.replace(/[\u{10000}-\u{10FFFF}]/gu, ''));
  const gate = { state, description: shorten(plain, GATE_DESCRIPTION_LIMIT) };
  if (!(await api.hasGateStatus(commit, gate, on))) await api.postGateStatus(commit, gate, on);
}

async function ensureLabelsAndReviewers(
  api: RepositoryApi,
  transport: Transport,
  number: number,
  { labels, reviewers }: { labels: string[]; reviewers: string[] },
): Promise<string[]> {
  const problems: string[] = [];
  const noting =
    (what: string) =>
    (error: unknown): void => {
      if (!isDeclined(error)) throw error;
      problems.push(`${what} could not be added. ${error.message}`);
    };
  for (const label of labels)
    await transport.retrying(() => api.addLabel(number, label)).catch(noting(`The label ${code(label)}`));
  for (const name of reviewers)
    await transport.retrying(() => api.addReviewer(number, name)).catch(noting(`The reviewer ${code(name)}`));
  return problems;
}

async function diagnose(api: RepositoryApi, transport: Transport): Promise<Diagnosis[]> {
  try {
    return await transport.retrying(() => api.diagnose());
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    const fix =
      error.kind === 'transient'
        ? 'Check forge.url and the network, then try again.'
        : "Check forge.url, the forge's credentials and the lane's forgeRepo.";
    return [failure(transport.rules.vendor, error.message, fix)];
  }
}

export function hostedRepository(api: RepositoryApi, transport: Transport, bots: string[]): ForgeRepository {
  const conversations = new Conversations(api, bots);
  return {
    pullRequestsFrom: async (branch) =>
      (await transport.retrying(() => api.pullRequestsFrom(branch))).toSorted((a, b) => b.number - a.number),
    pullRequest: (number) => transport.retrying(() => api.pullRequest(number)),
    ensurePullRequest: (draft) => transport.retrying(() => ensurePullRequest(api, draft)),
    ensureDescription: (number, edit) => transport.retrying(() => ensureDescription(api, number, edit)),
    checksOn: (commit, on) => transport.retrying(() => api.checksOn(commit, on)),
    checkOutput: (commit, check) => transport.retrying(() => api.checkOutput(commit, check)),
    ensureGateStatus: (commit, gate, on) => transport.retrying(() => ensureGateStatus(api, commit, gate, on)),
    mayWrite: (account) => transport.retrying(async () => (await api.mayWrite?.(account)) ?? false),
    conversation: (number, revision) => transport.retrying(() => conversations.read(number, revision)),
    ensureReplies: (number, replies) =>
      transport.retrying(() => conversations.ensureReplies(number, replies)),
    ensureLineNotes: (number, notes) =>
      transport.retrying(() => conversations.ensureLineNotes(number, notes)),
    ensureLabelsAndReviewers: (number, wanted) => ensureLabelsAndReviewers(api, transport, number, wanted),
    diagnose: () => diagnose(api, transport),
  };
}
