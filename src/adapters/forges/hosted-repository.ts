import { ServiceError } from '../../basics/errors.ts';
import { oneLine, shorten } from '../../basics/markdown.ts';
import { failure, type Diagnosis } from '../../ports/diagnosis.ts';
import type { ForgeRepository, GateStatus, PullRequest, PullRequestDraft } from '../../ports/forge.ts';
import type { Note } from '../../ports/tracker.ts';
import { HttpFault } from '../http/faults.ts';
import type { Transport } from '../http/transport.ts';
import { markerLine, sameText } from './text.ts';

// The lowest limits among the forges.
const TITLE_LIMIT = 250;
const REPLY_LIMIT = 30_000;
const GATE_DESCRIPTION_LIMIT = 140;

/** How a person marks a draft on GitLab and Gitea. */
const DRAFT_PREFIX = /^(?:(?:draft|wip):|\[(?:draft|wip)\]|\(draft\))\s*/i;

/** A vendor's plain calls. Looking before writing, retries and limits are the same for all, and live here. */
export interface RepositoryApi extends Pick<
  ForgeRepository,
  'pullRequestsFrom' | 'pullRequest' | 'checksOn' | 'checkOutput' | 'changeRequests' | 'diagnose'
> {
  open(draft: PullRequestDraft): Promise<PullRequest>;
  edit(number: number, text: { title: string; body: string }): Promise<PullRequest>;
  hasGateStatus(commit: string, gate: GateStatus): Promise<boolean>;
  postGateStatus(commit: string, gate: GateStatus): Promise<void>;
  comments(number: number): Promise<string[]>;
  postComment(number: number, body: string): Promise<void>;
  /** Disarms Markdown that the forge would act on. */
  escape?(markdown: string): string;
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

async function ensureGateStatus(
  api: RepositoryApi,
  commit: string,
  { state, description }: GateStatus,
): Promise<void> {
  // GitHub refuses characters beyond the basic plane here.
  const plain = oneLine(description.replace(/[\u{10000}-\u{10FFFF}]/gu, ''));
  const gate = { state, description: shorten(plain, GATE_DESCRIPTION_LIMIT) };
  if (!(await api.hasGateStatus(commit, gate))) await api.postGateStatus(commit, gate);
}

async function ensureReply(api: RepositoryApi, number: number, note: Note): Promise<void> {
  const marker = markerLine(note.marker);
  if ((await api.comments(number)).some((comment) => comment.includes(marker))) return;
  const body = shorten(note.body, REPLY_LIMIT);
  await api.postComment(number, `${api.escape?.(body) ?? body}\n\n${marker}`);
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

export function hostedRepository(api: RepositoryApi, transport: Transport): ForgeRepository {
  return {
    pullRequestsFrom: async (branch) =>
      (await transport.retrying(() => api.pullRequestsFrom(branch))).toSorted((a, b) => b.number - a.number),
    pullRequest: (number) => transport.retrying(() => api.pullRequest(number)),
    ensurePullRequest: (draft) => transport.retrying(() => ensurePullRequest(api, draft)),
    checksOn: (commit) => transport.retrying(() => api.checksOn(commit)),
    checkOutput: (commit, check) => transport.retrying(() => api.checkOutput(commit, check)),
    ensureGateStatus: (commit, gate) => transport.retrying(() => ensureGateStatus(api, commit, gate)),
    changeRequests: (number) => transport.retrying(() => api.changeRequests(number)),
    ensureReply: (number, note) => transport.retrying(() => ensureReply(api, number, note)),
    diagnose: () => diagnose(api, transport),
  };
}
