import type { AgentSpec } from '../../config/agent.ts';
import type { AgentRequest, AgentResult, Usage } from '../../ports/agent.ts';
import type { Environment } from '../process/host.ts';
import type { ProcessResult } from '../process/run-process.ts';
import type { Attached } from './attached-files.ts';

type Without<Union, Key extends PropertyKey> = Union extends unknown ? Omit<Union, Key> : never;

/** A result before its receipt is added. */
export type Conclusion = Without<AgentResult, 'usage' | 'durationMs' | 'transcript'>;

export type Exit = Pick<ProcessResult, 'exitCode' | 'stdout' | 'stderr' | 'output'>;

export type Ceilings = Pick<AgentRequest['limits'], 'turns' | 'usd'>;

export interface Call {
  spec: AgentSpec;
  request: AgentRequest;
  /** The request's prompt, with the notes on attachments and checkouts. */
  prompt: string;
  attached: Attached | null;
  /** Outside the worktree, for the agent to read. */
  folders: string[];
  /** The environment so far, where a CLI's login and endpoint are found. */
  env: Environment;
  /** A private folder for this call. */
  scratch: string;
  sandboxed: boolean;
  /** The path at which the agent sees the worktree. */
  place: string;
  /** The shell line that vets one tool call. */
  hook: string;
}

export interface Invocation {
  args: string[];
  /** Standard input, where that is not the prompt as it is. */
  input?: string;
  env: Environment;
  /** Files of the user's login, and where in the scratch folder the CLI expects them. */
  logins: { original: string; copy: string }[];
  /** Where its model is, as entries of `egress.allow`. */
  hosts: string[];
  /** Files outside the worktree that it needs. */
  readable?: string[];
  /** Paths in the worktree that the sandbox must hide from this CLI. */
  hidden?: string[];
}

/** Follows one process's output. */
export interface Reader {
  /** `finished` after the final event; `stop` when a ceiling is passed. Absent when the output is not a stream of events. */
  line?: (text: string) => 'finished' | 'stop' | undefined;
  /** The result according to the stream itself. It is final, however the process then ends. */
  settled(exit: Exit): Conclusion | undefined;
  /** The provider's fault that the CLI was still retrying, if any. */
  outage(exit: Exit): string | undefined;
  usage(exit: Exit): Usage;
}

/** All that differs between one kind of agent and another. */
export interface Driver {
  /** A conclusion when the agent cannot be started as things stand. */
  invoke(call: Call): Invocation | Conclusion;
  read(limits: Ceilings): Reader;
}
