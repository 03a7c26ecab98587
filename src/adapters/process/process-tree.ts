import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { unlessThrown } from '../../basics/unless-thrown.ts';
import { listProcesses, type ProcessInfo } from './process-table.ts';

export const Identity = z.object({ pid: z.number(), birth: z.string() });
export type Identity = z.infer<typeof Identity>;

/** A child that we started, and everything that it started. */
export const ProcessTree = z.object({ mark: z.string(), leader: Identity.optional() });
export type ProcessTree = z.infer<typeof ProcessTree>;

const KILL_ROUNDS = 50;
const KILL_PAUSE_MS = 10;

export async function identify(pid: number): Promise<Identity | undefined> {
  const [found] = await listProcesses(pid);
  return found && { pid, birth: found.birth };
}

export function isSame(one: Identity, other: Identity | undefined): boolean {
  return one.pid === other?.pid && one.birth === other.birth;
}

/** A pid alone proves nothing. Members are the leader itself or bear its mark, or descend from or share a group with one that does. */
export async function membersOf({ mark, leader }: ProcessTree): Promise<ProcessInfo[]> {
  const all = (await listProcesses()).filter(({ pid }) => pid !== process.pid);
  const members = new Set(all.filter((one) => one.mark === mark || isSame(one, leader)));
  for (const member of members) {
    const ownsGroup = member.group === member.pid || member.group === leader?.pid;
    for (const other of all) {
      if (other.parent === member.pid || (ownsGroup && other.group === member.group)) members.add(other);
    }
  }
  return [...members];
}

/** Looks again after each round, since a member may have forked in between. */
export async function killTree(tree: ProcessTree): Promise<number> {
  const killed = new Set<number>();
  for (let round = 0; round < KILL_ROUNDS; round += 1) {
    const reached = (await membersOf(tree)).filter(({ pid }) => sendSignal(pid, 'SIGKILL'));
    if (reached.length === 0) break;
    for (const { pid } of reached) killed.add(pid);
    await sleep(KILL_PAUSE_MS);
  }
  return killed.size;
}

/** A negative target is a process group. False when it is gone or not ours to signal. */
export function sendSignal(target: number, signal: NodeJS.Signals): boolean {
  return unlessThrown(() => process.kill(target, signal)) ?? false;
}
