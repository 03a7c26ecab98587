export interface ShellRequest {
  /** A line for `sh -c`, from the operator's config. */
  line: string;
  worktree: string;
  /** Where in the worktree it starts. */
  directory?: string | undefined;
  /** `alone` waits until no other command that takes turns is running on this machine. Absent, it takes no turn. */
  turn?: 'shared' | 'alone' | undefined;
  /** For `status`: whose command it is, and what it does. */
  activity?: { key: string; what: string };
  /** Added to the allow-listed environment. */
  env: Record<string, string>;
  timeoutMs: number;
  network: boolean;
  /** Entries of `egress.allow`, to which a sandbox limits that network. */
  allow?: string[] | undefined;
  /** Paths outside the worktree that a sandbox must leave readable, such as its git objects. */
  readable: string[];
  writable?: string[];
}

/**
 * What points to a full disk as the cause of a failure.
 * - `measured`: the worktree's disk is full now.
 * - `likely`: it was full for a time, or the program complained of it while there was little room.
 * - `claimed`: the program complained of it, but there was room all along.
 */
export type FullDisk = 'measured' | 'likely' | 'claimed';

export function fullDiskMessage(folder: string): string {
  return `The disk is full: there is too little space for the work in ${folder}. Free some space, and work will continue.`;
}

export interface ShellResult {
  /** Null when the command was ended by a signal or its time limit. */
  exitCode: number | null;
  timedOut: boolean;
  /** Both streams as they arrived. Very long output keeps its start and end. */
  output: string;
  durationMs: number;
  /** Null for a command that passed. */
  fullDisk: FullDisk | null;
  /** Another command ran at the same time, and may have held a port or a database that it needed. */
  wasShared: boolean;
  /** The entries that would have allowed what the allow-list refused. */
  refused: string[];
}

/** Runs a lane's commands. */
export interface Shell {
  /** The path at which commands see a worktree. */
  placeOf(worktree: string): Promise<string>;
  /** On abort the command is ended and the signal's reason is thrown. */
  run(request: ShellRequest, signal: AbortSignal): Promise<ShellResult>;
}
