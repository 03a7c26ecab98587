import type { Document } from '../run/ticket.ts';
import type { FileChange } from './file-change.ts';

export interface Commit {
  id: string;
  parents: string[];
  author: string;
  subject: string;
  message: string;
  /** Made by the daemon, as opposed to a person. */
  byWriter: boolean;
  /** Both ends of a rename. Empty for a merge. */
  files: string[];
}

/** What a commit's message says below its subject. */
export interface Footer {
  trailers: string[];
  signOff: boolean;
}

export interface Merge {
  /** With conflict markers in the files that `conflicts` lists. */
  tree: string;
  conflicts: string[];
}

/** Reads and makes commits, without any working tree. All ids are full commit or tree ids. */
export interface History {
  /** Reachable from `head` and from none of `excluding`, oldest first. */
  commits(head: string, excluding: string[]): Promise<Commit[]>;
  changes(from: string, to: string): Promise<FileChange[]>;
  /** The same as a patch that `git apply` takes, binary files included. Null when it is too large to hold. */
  patch(from: string, to: string): Promise<string | null>;
  /** Whether that commit or tree is here. */
  has(id: string): Promise<boolean>;
  /** False also when either commit is unknown here. */
  contains(descendant: string, ancestor: string): Promise<boolean>;
  mergeBase(a: string, b: string): Promise<string | null>;
  treeOf(commit: string): Promise<string>;
  /** Each file's path and content id. */
  files(commit: string): Promise<Map<string, string>>;
  /** Sorted. The list may be shared, so it must not be changed. */
  paths(commit: string): Promise<string[]>;
  read(commit: string, paths: string[]): Promise<Document[]>;

  commit(tree: string, parents: string[], subject: string, footer?: Footer): Promise<string>;
  /** An unsigned commit that only serves to name a tree. It is never pushed. */
  scratch(tree: string, parents: string[]): Promise<string>;
  merge(ours: string, theirs: string): Promise<Merge>;
  /** The commit's change made again on `onto`, by its own author. Null on a conflict. */
  replay(commit: Commit, onto: string): Promise<string | null>;
  /** The tree of `base` with those paths as they are in `source`. */
  overlay(base: string, source: string, paths: string[]): Promise<string>;
  /** The tree of `base` with those files written. Null deletes one. */
  edit(base: string, files: Map<string, string | null>): Promise<string>;
}

/** Our own clone of one repository. */
export interface Repository extends History {
  /** Where it is fetched from. */
  readonly url: string;
  /** False for a checkout with no origin: pushing there would touch a person's checkout. */
  readonly acceptsPushes: boolean;
  /** Where a person can fetch work that has not been pushed. */
  readonly clonePath: string;

  /** Fetches those branches and gives the tip of each that exists. */
  fetch(branches: string[]): Promise<Map<string, string>>;
  /** The tips as of the last fetch or push. */
  fetched(branches: string[]): Promise<Map<string, string>>;
  /** Asks the remote without fetching. An answer up to `maxAgeMs` old may be given again. */
  peek(branches: string[], maxAgeMs: number): Promise<Map<string, string>>;
  /** Fast-forwards or creates the remote branch, provided that it is still at `expected`. Git LFS files go first. */
  push(commit: string, branch: string, expected: string | null): Promise<'pushed' | 'overtaken'>;
  deleteRemote(branch: string, expected: string): Promise<void>;

  tip(branch: string): Promise<string | null>;
  /** Throws `CommitGone` for a commit that is not here. */
  setTip(branch: string, commit: string | null): Promise<void>;
  /** Keeps a commit on no branch, where it is never pushed. Gives the ref from which a person can fetch it. */
  keepUnsaved(name: string, commit: string): Promise<string>;
  worktree(name: string, branch: string): Worktree;
}

/** Where test runners leave their reports. Taking a report deletes it, so that it is never taken for a later run's. */
export interface TestReports {
  /** The real path of a folder outside the worktree, for a command to write to. */
  folder(): Promise<string>;
  /** Empties that folder, and puts these programs there. */
  reset(files: Record<string, string>): Promise<void>;
  /** The files in that folder whose names start so. */
  take(prefix: string): Promise<string[]>;
  takeFromTree(glob: string): Promise<string[]>;
}

/** What a checkout lacks of its commit's submodules and Git LFS files. */
export interface Gap {
  text: string;
  /** No command may run until an operator has seen to it. */
  isFatal: boolean;
}

/** What `setup` has left in a worktree. */
export interface Install {
  id: string;
  /** If it made a copy or a build of the project's own code: the tree that it ran on, or empty once that has gone. */
  boundTo: string | null;
}

/** A disposable working tree. What `setup` leaves in it is kept; anything else that is not committed is not. */
export interface Worktree {
  readonly path: string;
  /** What a sandbox must leave readable for git to work there. */
  readonly readable: string[];
  readonly reports: TestReports;
  /**
   * Makes the files exactly that commit's, unless they are already and only lane commands have run since. Folders with
   * a name in `keeping` stay, unless an agent has had the worktree.
   */
  checkout(commit: string, keeping?: string[]): Promise<void>;
  /**
   * Call before an agent or command gets the files, so that the next checkout starts afresh. What a command leaves does
   * not count as an edit.
   */
  lend(to?: 'agent' | 'command'): Promise<void>;
  /** Everything in it now, staged or not, as a tree. Submodules stay as the commit has them. */
  snapshot(): Promise<string>;
  /** Edits that no commit holds. Null when there are none, no worktree yet, or its commit is gone. */
  unsaved(): Promise<{ since: string; tree: string } | null>;
  /** Takes the files that are not committed, and the settings and hooks in `.git`, for what `setup` installed. */
  keepLeftovers(id: string): Promise<void>;
  /** Keeps a copy of what `setup` installed, for other worktrees to borrow, unless it names this worktree's `paths`. */
  shareInstall(paths: string[]): Promise<void>;
  /** False when none has been shared under that id. */
  borrowInstall(id: string): Promise<boolean>;
  /**
   * Undoes what a lane command did to committed files, and never again commits the new ones that it left. If it edited
   * any, gives the tree that holds those edits.
   */
  tidy(): Promise<string | null>;
  /** What lane commands have been seen to leave. */
  litter(): Promise<string[]>;
  /** `built` is whether the build has run since the last checkout. `editedSubmodules` is as of the last snapshot. */
  state(): Promise<{ install: Install | null; built: boolean; gaps: Gap[]; editedSubmodules: string[] }>;
  markBuilt(): Promise<void>;
  /** Reads a file that a lane command wrote, and deletes it so that it is never taken for a later run's. */
  take(path: string): Promise<string | null>;
  remove(): Promise<void>;
}

export interface Repositories {
  /**
   * `location` is a checkout, a bare repository or a clone URL. The signal ends every call on the result. Worktrees get
   * the `base` branch and the tags, and only that branch says where submodules and Git LFS files come from.
   */
  open(location: string, signal: AbortSignal, base?: string): Promise<Repository>;
}
