import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { listProcesses } from '../../../src/adapters/process/process-table.ts';
import { findSandbox } from '../../../src/adapters/process/sandbox.ts';
import { tempDir } from '../../support/temp-dir.ts';

export const never = new AbortController().signal;

/** A host with no sandbox, laid out as the daemon's is: the worktree lies inside the state folder. */
export function createHost(env = {}, whenFinished = onTestFinished) {
  const root = tempDir(whenFinished);
  const [home, state] = [join(root, 'home'), join(root, 'state')];
  const worktree = join(state, 'worktrees', 'PAY-1');
  for (const folder of [home, worktree]) mkdirSync(folder, { recursive: true });
  const host = {
    env: { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: home, ...env },
    processDir: join(state, 'processes'),
    scratchDir: join(state, 'scratch'),
    hookEntry: join(root, 'hook.js'),
    sandbox: null,
  };
  return { host, root, home, state, worktree };
}

export function agentRequest(worktree, { limits = {}, ...changes } = {}) {
  return {
    role: 'writer',
    ticketKey: 'PAY-1',
    prompt: 'Do the task.',
    worktree,
    access: 'write',
    answerSchema: null,
    limits: { timeoutMs: 60_000, silenceMs: 60_000, turns: 25, usd: 5, ...limits },
    env: {},
    readable: [],
    protectedPaths: { globs: [], unlocked: [] },
    ...changes,
  };
}

export async function isAlive(pid) {
  return (await listProcesses(Number(pid))).length > 0;
}

export async function realSandbox(paths) {
  const found = await findSandbox(process.env);
  if ('missing' in found) throw new Error(found.missing);
  return { ...found, hidden: [], readable: [], writable: [], ...paths };
}

/** Writes files, given by their paths in the folder. Those that start with `#!` are executable. */
export function put(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}
