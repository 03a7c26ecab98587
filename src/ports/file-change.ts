export interface Line {
  /** Counted from 1: in the new file for an added line, in the old one for a removed line. */
  number: number;
  text: string;
}

/** What happened to one file between two commits. */
export interface FileChange {
  /** Where it is now, or where it was if it is deleted. */
  path: string;
  /** Differs from `path` only for a rename. */
  oldPath: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  kind: 'text' | 'binary' | 'symlink' | 'submodule';
  /** Null where the file is absent, binary or a submodule. For a symlink, its target. */
  before: string | null;
  after: string | null;
  added: Line[];
  removed: Line[];
  /** Git's unified diff of this file, with its header. */
  patch: string;
}
