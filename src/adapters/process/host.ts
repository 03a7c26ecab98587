import * as z from 'zod';

export const Sandbox = z.object({
  bwrap: z.string(),
  /** Our state, config and `.env`: unreadable even inside a readable folder. */
  hidden: z.array(z.string()),
  readable: z.array(z.string()),
  writable: z.array(z.string()),
});
export type Sandbox = z.infer<typeof Sandbox>;

/** What it takes to start a process on this machine. Plain data, so that it can be handed to the critic process. */
export const Host = z.object({
  /** The daemon's environment. Children get only an allow-listed part of it. */
  env: z.record(z.string(), z.string()),
  /** Holds one record for each running child, so that a restart can end what a crash left. */
  processDir: z.string(),
  /** The parent of the children's scratch folders. */
  scratchDir: z.string(),
  /** The built `src/bin/hook.ts`. */
  hookEntry: z.string(),
  sandbox: Sandbox.nullable(),
  /** Set in the critic process, whose agent's limits follow that process's heartbeats. */
  daemonPid: z.number().optional(),
});
export type Host = z.infer<typeof Host>;

export type Environment = Host['env'];
