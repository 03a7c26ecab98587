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
  /** Fast-forwards or creates the remote branch, provided that it is still at `expected`. */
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
  /** The real paths of the worktree, and of a folder outside it for a command to write to. */
  places(): Promise<{ root: string; folder: string }>;
  /** Empties that folder, and puts these programs there. */
  reset(files: Record<string, string>): Promise<void>;
  /** The files in that folder whose names start so. */
  take(prefix: string): Promise<string[]>;
  takeFromTree(glob: string): Promise<string[]>;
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
  /** Marks the files as about to be handed to an agent, so that the next checkout starts afresh. */
  lend(): Promise<void>;
  /** Everything in it now, staged or not, as a tree. */
  snapshot(): Promise<string>;
  /** Edits that no commit holds. Null when there are none, no worktree yet, or its commit is gone. */
  unsaved(): Promise<{ since: string; tree: string } | null>;
  /** Takes the files that are not committed for what `setup` installed. */
  keepLeftovers(setupId: string): Promise<void>;
  /** Keeps a copy of what `setup` installed, for other worktrees to borrow. */
  shareInstall(): Promise<void>;
  /** False when none has been shared under that id. */
  borrowInstall(setupId: string): Promise<boolean>;
  /** Undoes what a lane command did to committed files, and never again commits the new ones that it left. */
  tidy(): Promise<void>;
  /** What lane commands have been seen to leave. */
  litter(): Promise<string[]>;
  /** Which set-up it has had, and whether the build has run since the last checkout. */
  readiness(): Promise<{ setupId: string | null; built: boolean }>;
  markBuilt(): Promise<void>;
  /** Reads a file that a lane command wrote, and deletes it so that it is never taken for a later run's. */
  take(path: string): Promise<string | null>;
  remove(): Promise<void>;
}

export interface Repositories {
  /** `location` is a checkout, a bare repository or a clone URL. The signal ends every call on the result. */
  open(location: string, signal: AbortSignal): Promise<Repository>;
}
