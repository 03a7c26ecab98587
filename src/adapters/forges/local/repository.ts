import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { ServiceError } from '../../../basics/errors.ts';
import type { Diagnosis } from '../../../ports/diagnosis.ts';
import type {
  ChangeRequest,
  Check,
  ForgeRepository,
  GateStatus,
  PullRequest,
  PullRequestDraft,
} from '../../../ports/forge.ts';
import type { Note } from '../../../ports/tracker.ts';
import type { ForgeGit } from '../deps.ts';
import { oneLine } from '../text.ts';
import type { Filed, PullRequestFiles } from './pull-request-files.ts';

export class LocalRepository implements ForgeRepository {
  readonly #files: PullRequestFiles;
  readonly #git: ForgeGit;
  readonly #url: string;

  constructor(files: PullRequestFiles, git: ForgeGit, url: string) {
    this.#files = files;
    this.#git = git;
    this.#url = url;
  }

  pullRequestsFrom(branch: string): Promise<PullRequest[]> {
    return this.#files.withLock(async () => (await this.#from(branch)).map((pull) => this.#present(pull)));
  }

  pullRequest(number: number): Promise<PullRequest> {
    return this.#files.withLock(async () => this.#present(await this.#refresh(await this.#require(number))));
  }

  ensurePullRequest({ branch, base, body, ...draft }: PullRequestDraft): Promise<PullRequest> {
    const title = oneLine(draft.title);
    return this.#files.withLock(async () => {
      const open = (await this.#from(branch)).find(({ state }) => state === 'open');
      if (open !== undefined) return this.#present(await this.#change(open, { title, body }));
      const head = await this.#git.tip(this.#url, branch);
      if (head === null) {
        throw new ServiceError(
          'forge',
          'permanent',
          `There is no branch ${branch} to open a pull request from.`,
        );
      }
      const number = await this.#files.nextNumber();
      const pull: Filed = { number, branch, base, state: 'open', head, title, body };
      await this.#files.save(pull);
      return this.#present(pull);
    });
  }

  ensureGateStatus(commit: string, { state, description }: GateStatus): Promise<void> {
    return this.#files.withLock(async () => {
      for (const number of this.#files.knownOpen) {
        const pull = await this.#files.find(number);
        if (pull?.head === commit) await this.#change(pull, { gate: { state, description, commit } });
      }
    });
  }

  ensureReply(number: number, note: Note): Promise<void> {
    return this.#files.withLock(async () => {
      const pull = await this.#require(number);
      const { replies = [] } = pull;
      if (replies.some(({ marker }) => marker === note.marker)) return;
      await this.#change(pull, { replies: [...replies, note] });
    });
  }

  async checksOn(): Promise<Check[]> {
    return [];
  }

  async checkOutput(): Promise<string> {
    return '';
  }

  async changeRequests(): Promise<ChangeRequest[]> {
    return [];
  }

  async diagnose(): Promise<Diagnosis[]> {
    return [
      { level: 'pass', subject: 'Local forge', detail: `Pull requests are files in ${this.#files.dir}.` },
    ];
  }

  async #require(number: number): Promise<Filed> {
    const pull = await this.#files.find(number);
    if (pull !== null) return pull;
    throw new ServiceError('forge', 'permanent', `There is no pull request ${number} in ${this.#files.dir}.`);
  }

  async #from(branch: string): Promise<Filed[]> {
    return Promise.all((await this.#files.from(branch)).map((pull) => this.#refresh(pull)));
  }

  /** Merged and closed are final: the branch's name may be used again. */
  async #refresh(pull: Filed): Promise<Filed> {
    if (pull.state !== 'open') return pull;
    const tip = await this.#git.tip(this.#url, pull.branch);
    const head = tip ?? pull.head;
    const unmerged = tip === null ? 'closed' : 'open';
    const state = (await this.#git.contains(this.#url, pull.base, head)) ? 'merged' : unmerged;
    return this.#change(pull, { head, state });
  }

  async #change(pull: Filed, change: Partial<Filed>): Promise<Filed> {
    const changed = { ...pull, ...change };
    if (!isDeepStrictEqual(changed, pull)) await this.#files.save(changed);
    return changed;
  }

  #present(pull: Filed): PullRequest {
    const { number, state, head, title, body } = pull;
    return { number, url: pathToFileURL(this.#files.pathOf(pull)).href, state, head, title, body };
  }
}
