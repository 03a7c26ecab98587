import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test, vi } from 'vitest';
import { runCritic } from '../../src/adapters/critic-process.ts';
import { AgentConfig } from '../../src/config/agent.ts';
import { reviewChange } from '../../src/gates/critic/review.ts';
import { tempDir } from '../support/temp-dir.ts';
import { graded, material, playbook } from '../unit/critic/support.ts';

const TOKEN = 'tracker-token-for-this-test';

/** A critic whose agent is this script, or whose own process is `entry`. */
function critic(
  script,
  { entry = join(inject('buildDir'), 'critic.js'), signal = new AbortController().signal } = {},
) {
  const worktree = tempDir();
  const host = {
    env: { PATH: process.env.PATH, JIRA_API_TOKEN: TOKEN, GITHUB_TOKEN: TOKEN },
    processDir: tempDir(),
    scratchDir: tempDir(),
    hookEntry: join(inject('buildDir'), 'hook.js'),
    sandbox: null,
  };
  const fallback = { kind: 'command', command: ['other'], env: { KEY: TOKEN } };
  const agent = AgentConfig.parse({
    kind: 'command',
    command: [process.execPath, '-e', script],
    timeout: '1m',
    fallback,
  });
  const request = {
    ticketKey: 'PAY-7',
    worktree,
    access: 'read',
    limits: { timeoutMs: 60_000, silenceMs: 60_000, turns: 12, usd: 1 },
    env: {},
    readable: [],
    protectedPaths: { globs: [], unlocked: [] },
  };
  const ask = (brief) => runCritic(host, entry, { agent, brief, request }, signal);
  return { worktree, ask };
}

async function firstBrief() {
  let first;
  await reviewChange(
    material(),
    playbook,
    async (brief) => ((first ??= brief), { kind: 'answered', text: '' }),
  );
  return first;
}

function entryHolding(source) {
  const entry = join(tempDir(), 'critic.cjs');
  writeFileSync(entry, source);
  return entry;
}

test('a change is graded by an agent that a separate process starts', async () => {
  const { worktree, ask } = critic(`
    const seen = { prompt: fs.readFileSync(0, 'utf8'), env: process.env, parent: process.ppid };
    fs.writeFileSync('seen.json', JSON.stringify(seen));
    console.log(JSON.stringify(${JSON.stringify(graded())}));`);

  expect(await reviewChange(material(), playbook, ask)).toMatchObject({
    review: { verdict: 'pass', total: 10 },
  });

  const seen = JSON.parse(readFileSync(join(worktree, 'seen.json'), 'utf8'));
  expect(seen.parent).not.toBe(process.pid);
  expect(seen.prompt).toContain('+if amount < 0');
  expect(seen.env).toMatchObject({ LANEKEEPER_ROLE: 'critic', LANEKEEPER_TICKET: 'PAY-7' });
});

test('no token reaches the process, in its environment or its job', async () => {
  const copy = join(tempDir(), 'copy');
  const entry = entryHolding(`const fs = require('fs');
    fs.writeFileSync(${JSON.stringify(copy)}, JSON.stringify(process.env) + fs.readFileSync(0));`);

  await critic('0', { entry }).ask(await firstBrief());

  expect(readFileSync(copy, 'utf8')).toMatch(/"PATH"[^]*PAY-7/);
  expect(readFileSync(copy, 'utf8')).not.toContain(TOKEN);
});

test('an agent that is unavailable is reported as such', async () => {
  expect(await critic('process.exit(75)').ask(await firstBrief())).toMatchObject({ kind: 'unavailable' });
});

test('a process that crashes has failed', async () => {
  const entry = entryHolding("console.error('Out of memory'); process.exit(9);");
  expect(await critic('0', { entry }).ask(await firstBrief())).toMatchObject({
    kind: 'failed',
    reason: 'The critic process exited with code 9 without a result. Out of memory',
  });
});

test('stopping the critic asks its agent to stop', async () => {
  const stop = new AbortController();
  const { worktree, ask } = critic(
    `process.on('SIGTERM', () => { fs.writeFileSync('stopped', ''); process.exit(1); });
     fs.writeFileSync('started', '');
     setInterval(() => {}, 1000);`,
    { signal: stop.signal },
  );
  const result = ask(await firstBrief());
  await vi.waitUntil(() => existsSync(join(worktree, 'started')), { timeout: 60_000 });

  stop.abort();

  expect(await result).toMatchObject({ kind: 'failed' });
  expect(existsSync(join(worktree, 'stopped'))).toBe(true);
});
