import type { LRUCache } from 'lru-cache';
import { CommitGone, ServiceError } from '../../basics/errors.ts';
import type { NamedLocks } from '../../basics/named-locks.ts';
import type { Repository, Worktree } from '../../ports/repository.ts';
import { UNSAVED_REFS } from './clone.ts';
import type { Git, GitCall, GitResult } from './git-cli.ts';
import { GitHistory, type Memos } from './history.ts';
import { pushLargeFiles } from './large-files.ts';
import type { Operator } from './operator.ts';
import { complaintIn, withoutLogin, type Origin, type RemoteAccess } from './remote.ts';
import type { Sources } from './sources.ts';
import { GitWorktree } from './worktree/worktree.ts';

/** What every handle on one clone shares. */
export interface Clone extends Origin {
  dir: string;
  worktreesDir: string;
  /** For its own URL, or a submodule's. */
  accessTo: (url: string) => RemoteAccess;
  memos: Memos;
  locks: NamedLocks;
  peeks: Map<string, { at: number; tips: Map<string, string> }>;
  /** Why each of the latest fetches of submodules and Git LFS files failed. */
  failedFetches: LRUCache<string, string>;
  /** The objects of a checkout that it reads where they lie. */
  borrowed: string[];
}

/** What differs between the lanes that share a clone. */
export interface Handle {
  base: string | null;
  operator: () => Promise<Operator>;
  hasLfs: boolean;
  signal: AbortSignal;
}

const HEADS = 'refs/heads/';
const TAGS = 'refs/tags/';
export const FETCHED = 'refs/remotes/origin/';

export class GitRepository extends GitHistory implements Repository {
  readonly url: string;
  readonly acceptsPushes: boolean;
  readonly #clone: Clone;
  readonly #handle: Handle;
  readonly #sources: Sources;

  constructor(git: Git, clone: Clone, handle: Handle) {
    super(git, clone.dir, clone.memos, handle.operator);
    this.url = clone.url;
    this.acceptsPushes = clone.acceptsPushes;
    this.#clone = clone;
    this.#handle = handle;
    this.#sources = {
      git,
      history: this,
      url: clone.url,
      base: async () =>
        handle.base === null ? null : ((await this.fetched([handle.base])).get(handle.base) ?? null),
      remote: (url, args, call) => this.#remote(args, url, call),
      fetching: (name, fetch) =>
        clone.locks.take('parts', handle.signal, async () => {
          const problem = clone.failedFetches.get(name) ?? (await fetch());
          if (problem !== null && !clone.failedFetches.has(name)) clone.failedFetches.set(name, problem);
          return problem;
        }),
    };
  }

  fetch(branches: string[]): Promise<Map<string, string>> {
    // A pattern, unlike a name, may match nothing, and lets --prune notice a branch that is gone.
    const refspecs = [...new Set(branches)].map((branch) => `+${HEADS}${branch}*:${FETCHED}${branch}*`);
    if (branches.includes(this.#handle.base ?? '')) refspecs.push(`+${TAGS}*:${TAGS}*`);
    const flags = [
      '--verbose',
      '--progress',
      '--prune',
      '--no-tags',
      '--no-write-fetch-head',
      '--no-recurse-submodules',
    ];
    return this.#withLock(async () => {
      this.#requireReached(await this.#remote(['fetch', ...flags, '--', this.url, ...refspecs]));
      this.#clone.peeks.clear();
      this.memos.refs.clear();
      return this.fetched(branches);
    });
  }

  fetched(branches: string[]): Promise<Map<string, string>> {
    return this.#tips(FETCHED, branches);
  }

  async peek(branches: string[], maxAgeMs: number): Promise<Map<string, string>> {
    const key = branches.join(' ');
    const known = this.#clone.peeks.get(key);
    if (known && Math.abs(Date.now() - known.at) < maxAgeMs) return known.tips;
    const result = await this.#remote([
      'ls-remote',
      '--heads',
      '--',
      this.url,
      ...branches.map((branch) => HEADS + branch),
    ]);
    const tips = tipsIn(this.#requireReached(result).text, HEADS, branches);
    this.#clone.peeks.set(key, { at: Date.now(), tips });
    return tips;
  }

  async push(commit: string, branch: string, expected: string | null): Promise<'pushed' | 'overtaken'> {
    if (expected !== null && !(await this.contains(commit, expected))) {
      throw new ServiceError(
        'git',
        'permanent',
        `Pushing ${commit.slice(0, 8)} would drop commits from ${branch}.`,
      );
    }
    // Without git-lfs no commit of ours can hold a new pointer.
    if (this.#handle.hasLfs) await pushLargeFiles(this.#sources, commit);
    return this.#update(branch, commit, expected);
  }

  async deleteRemote(branch: string, expected: string): Promise<void> {
    await this.#update(branch, null, expected);
  }

  async tip(branch: string): Promise<string | null> {
    return (await this.#tips(HEADS, [branch])).get(branch) ?? null;
  }

  async setTip(branch: string, commit: string | null): Promise<void> {
    if (commit !== null && !(await this.has(commit)))
      throw new CommitGone(`Commit ${commit.slice(0, 8)} is not in ${this.clonePath}.`);
    await this.#setRef(HEADS + branch, commit);
  }

  async keepUnsaved(name: string, commit: string): Promise<string> {
    const ref = UNSAVED_REFS + name.replace(/[^\w-]/g, '-');
    await this.#setRef(ref, commit);
    return ref;
  }

  worktree(name: string, branch: string): Worktree {
    const { worktreesDir: parent, borrowed } = this.#clone;
    const { hasLfs } = this.#handle;
    return new GitWorktree(this.#sources, {
      parent,
      name,
      branch,
      hasLfs,
      borrowed,
      known: () => this.#known(),
    });
  }

  /** What a plain clone would have of the base branch, and the tags. */
  async #known(): Promise<{ base: string | null; refs: string }> {
    const { base } = this.#handle;
    if (base === null) return { base, refs: '' };
    const refs = await this.memos.refs.get(base, async () => {
      return (await this.git(['for-each-ref', '--format=%(objectname) %(refname)', FETCHED + base, TAGS]))
        .text;
    });
    const tip = refs.split('\n').find((line) => line.endsWith(` ${FETCHED}${base}`));
    return tip === undefined
      ? { base: null, refs }
      : { base, refs: `${tip.replace(FETCHED, HEADS)}\n${refs}` };
  }

  /** The lease only makes the update conditional. It never forces one: `push` has checked the ancestry. */
  async #update(
    branch: string,
    commit: string | null,
    expected: string | null,
  ): Promise<'pushed' | 'overtaken'> {
    const ref = HEADS + branch;
    const flags = [
      '--porcelain',
      '--progress',
      '--no-follow-tags',
      `--force-with-lease=${ref}:${expected ?? ''}`,
    ];
    const result = await this.#remote(['push', ...flags, '--', this.url, `${commit ?? ''}:${ref}`]);
    const refusal = /^!\t\S+\t(.*)$/m.exec(result.text)?.[1];
    if (refusal !== undefined && /stale info|fetch first/.test(refusal)) return 'overtaken';
    if (refusal !== undefined) {
      const kind = /cannot lock|failed to (lock|update ref)|remote failure/.test(refusal)
        ? 'transient'
        : 'permanent';
      const said = result.stderr
        .split('\n')
        .filter((line) => line.startsWith('remote: '))
        .slice(-10)
        .join('\n');
      throw new ServiceError(
        'git',
        kind,
        `${withoutLogin(this.url)} refused the update of ${branch}: ${refusal}\n${said}`.trim(),
      );
    }
    // The connection may have broken after the remote took the update.
    const arrived = result.exitCode === 0 || ((await this.peek([branch], 0)).get(branch) ?? null) === commit;
    if (!arrived) this.#requireReached(result);
    await this.#setRef(FETCHED + branch, commit);
    return 'pushed';
  }

  #setRef(ref: string, commit: string | null): Promise<void> {
    return this.#withLock(async () => {
      await this.git(commit === null ? ['update-ref', '-d', ref] : ['update-ref', ref, commit]);
    });
  }

  async #tips(prefix: string, branches: string[]): Promise<Map<string, string>> {
    const refs = branches.map((branch) => prefix + branch);
    return tipsIn(
      (await this.git(['for-each-ref', '--format=%(objectname)%09%(refname)', ...refs])).text,
      prefix,
      branches,
    );
  }

  async #remote(
    args: string[],
    url = this.url,
    call: Pick<GitCall, 'env' | 'config'> = {},
  ): Promise<GitResult> {
    // A work account's SSH key is often set for its checkouts alone.
    const own = /^(https?:|file:|\/)/.test(url) ? [] : (await this.operator()).config;
    return this.#clone
      .accessTo(url)
      .call(this.git, args, { ...call, config: [...own, ...(call.config ?? [])] });
  }

  #requireReached(result: GitResult): GitResult {
    if (result.exitCode === 0) return result;
    throw new ServiceError(
      'git',
      'transient',
      `${withoutLogin(this.url)} cannot be reached: ${complaintIn(result)}`,
    );
  }

  /** Tickets share the clone, and git fails rather than waits when it meets another call's lock on a ref. */
  #withLock<T>(work: () => Promise<T>): Promise<T> {
    return this.#clone.locks.take('refs', this.#handle.signal, work);
  }
}

function tipsIn(listing: string, prefix: string, branches: string[]): Map<string, string> {
  const tips = new Map<string, string>();
  for (const line of listing.split('\n')) {
    const [id = '', ref = ''] = line.split('\t');
    if (ref.startsWith(prefix) && branches.includes(ref.slice(prefix.length)))
      tips.set(ref.slice(prefix.length), id);
  }
  return tips;
}
