import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createAgent } from '../../../src/adapters/agents/create-agent.ts';
import { agentPresence } from '../../../src/adapters/agents/presence.ts';
import { AgentConfig, AgentSpec } from '../../../src/config/agent.ts';
import { agentRequest, createHost, never } from '../process/host.ts';

const shellAgent = (script) => ({ kind: 'command', command: ['sh', '-c', script], env: {} });
const UNKNOWN = { inputTokens: null, outputTokens: null, usd: null };

function run(spec, changes = {}, signal = never) {
  const { host, worktree } = createHost({ JIRA_API_TOKEN: 'jira-decoy', ANTHROPIC_API_KEY: 'model-decoy' });
  return createAgent(spec, host).run(agentRequest(worktree, changes), signal);
}

test('a program gets its role, ticket and prompt in the worktree, and its stdout is the answer', async () => {
  const { host, worktree } = createHost();
  const spec = shellAgent('echo thinking >&2; echo "$LANEKEEPER_ROLE $LANEKEEPER_TICKET $(pwd) $(cat)"');
  const result = await createAgent(spec, host).run(agentRequest(worktree), never);
  expect(result).toMatchObject({
    kind: 'answered',
    text: `writer PAY-1 ${worktree} Do the task.\n`,
    usage: UNKNOWN,
  });
  expect(result.transcript).toContain('thinking');
  expect(readdirSync(host.scratchDir)).toEqual([]);
});

test('an agent that prints its environment shows only what it was given', async () => {
  const { text } = await run({ ...shellAgent('env'), env: { OWN: '1' } }, { env: { DATABASE_URL: 'db' } });
  expect(text).not.toContain('decoy');
  expect(text.split('\n')).toEqual(expect.arrayContaining(['OWN=1', 'DATABASE_URL=db']));
});

test.each([
  ['echo "{}"; echo quota >&2; exit 75', { kind: 'unavailable', reason: expect.stringContaining('quota') }],
  ['echo "{}"; echo broken >&2; exit 3', { kind: 'failed', reason: expect.stringMatching(/code 3.*broken/) }],
  ['echo "{}"; kill -9 $$', { kind: 'failed', reason: expect.stringContaining('killed') }],
])('%s is not an answer', async (script, expected) => {
  expect(await run(shellAgent(script))).toMatchObject(expected);
});

test('an agent that exits 0 when its time is up has not answered', async () => {
  const spec = shellAgent('trap "exit 0" TERM; echo "{}"; sleep 60 & wait');
  expect(await run(spec, { limits: { timeoutMs: 200 } })).toMatchObject({ kind: 'capped', cap: 'time' });
});

test('an aborted agent has failed', async () => {
  expect(await run(shellAgent('sleep 60'), {}, AbortSignal.timeout(50))).toMatchObject({ kind: 'failed' });
});

test.each([
  ['{"usage":{"inputTokens":9,"outputTokens":2,"usd":0.5}}', { inputTokens: 9, outputTokens: 2, usd: 0.5 }],
  ['{log}\n```json\n{\n  "usage": { "usd": 1 }\n}\n```\n', { ...UNKNOWN, usd: 1 }],
  ['{"usage":{"usd":-4}}', UNKNOWN],
  ['{"usage":{"usd":4}}\n{"scores":{}}', UNKNOWN],
])('usage is read from the final JSON of %j', async (prompt, usage) => {
  expect((await run(shellAgent('cat'), { prompt })).usage).toEqual(usage);
});

test('a missing program is an outage, and doctor says so without starting one that is there', async () => {
  const { host } = createHost();
  const missing = { kind: 'command', command: ['no-such-reviewer'], env: {} };
  expect(await run(missing)).toMatchObject({
    kind: 'unavailable',
    reason: expect.stringContaining('not on PATH'),
  });
  expect(await agentPresence(missing, host, never)).toMatchObject({ level: 'failure' });
  expect(await agentPresence(shellAgent('exit 1'), host, never)).toMatchObject({ level: 'pass' });
});

test('a configured agent survives the trip to the critic process', () => {
  const { fallback, ...own } = AgentConfig.parse({
    kind: 'claude',
    timeout: '5m',
    fallback: { kind: 'codex' },
  });
  expect(AgentSpec.parse(JSON.parse(JSON.stringify({ ...own, fallback })))).toEqual({
    ...own,
    timeout: 300_000,
  });
});
