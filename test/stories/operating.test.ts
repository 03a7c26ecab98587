import { once } from 'node:events';
import { cpSync, existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { FACTORY_ROLES, routed } from '../support/world/factory.ts';
import { createWorld, DESCRIPTION, until } from '../support/world/index.ts';

const SECRET_PATH = '/services/T0/B0/unguessable-part';
const ESCALATES = { scores: {}, criteria: [], findings: [], escalate: 'The ticket contradicts itself.' };

/** Answers with `refusals` first, then takes every message. */
async function startChat(...refusals) {
  const messages = [];
  const server = createServer(async (request, response) => {
    const { text } = await json(request);
    const status = refusals.shift() ?? 200;
    if (status === 200) messages.push(text);
    response.writeHead(status).end(`Answering ${request.url}`);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return { messages, notices: { webhook: `http://127.0.0.1:${server.address().port}${SECRET_PATH}` } };
}

test('a plan and a pull request each make one notice, in which nobody can be pinged', async () => {
  const { messages, notices } = await startChat(429);
  const world = await createWorld({ config: { notices } });
  await world.build('PAY-7', { summary: 'Tell <!channel> & @here' });
  world.forge.setCheck(world.origin.tip('PAY-100-api'), 'ci', 'passed');
  await world.settle();
  await world.settle();

  expect(messages).toEqual([
    `PAY-7: Tell &lt;!channel&gt; &amp; @\u200Bhere\nPlan v1 is ready for your approval (PAY-7-plan-v1.md).\n${world.jira.url}/browse/PAY-7`,
    expect.stringMatching(/All checks have passed on .*\/pull\/1/),
  ]);
});

test("the factory's question and its stop make notices", async () => {
  const { messages, notices } = await startChat();
  const router = [routed('feature', { confidence: 0.2, question: 'Which refunds?' }), routed('feature')];
  const world = await createWorld({ ...FACTORY_ROLES, router, config: { notices, flow: 'factory' } });
  await world.plan('PAY-7');
  await world.say('PAY-7', 'All of them.');

  expect(messages).toEqual([expect.stringMatching(/question/i), expect.stringMatching(/approv/)]);
});

test('a refused notice holds nothing up, and mail that is down does not repeat a notice', async () => {
  const { messages, notices } = await startChat(404);
  const mailServer = createServer().listen(0, '127.0.0.1');
  let mailTries = 0;
  mailServer.on('connection', (socket) => (mailTries++, socket.end('421 Try later\r\n')));
  onTestFinished(() => void mailServer.close());
  await once(mailServer, 'listening');
  const mail = { url: `smtp://127.0.0.1:${mailServer.address().port}`, to: 'dana@example.com' };
  const world = await createWorld({ config: { notices, mail }, critic: ESCALATES });

  await world.planAndApprove('PAY-7', { summary: `Rotate ${notices.webhook}` });
  expect(mailTries).toBe(0);
  const { stderr } = await world.runUntil(() => mailTries >= 3);

  expect(messages).toEqual([expect.stringMatching(/This ticket needs you.*contradicts itself/)]);
  const { stdout } = await world.cli('status', 'PAY-7');
  expect(stdout).toMatch(/Not delivered: The webhook at .* answered 404[^]*Sent a notice/);
  expect(stdout + stderr + messages.join()).not.toContain(SECRET_PATH);
});

test('a backup made while an agent works restores tickets, plans and a commit that was never pushed', async () => {
  const world = await createWorld({
    config: { tracker: { kind: 'local' } },
    critic: [({ killed }) => killed],
  });
  const copy = join(world.dir, 'backups', 'monday');
  const refusal = async (dir) => {
    const { code, stderr } = await world.cli('backup', dir);
    expect(code).toBe(2);
    return stderr;
  };
  expect(await refusal(copy)).toContain('no state');
  await world.start(['submit', '-'], {
    input: `---\nkey: PAY-7\nlabels: [api]\n---\n# Refunds\n\n${DESCRIPTION}`,
  }).ended;
  await world.settle();
  await world.cli('approve', 'PAY-7');
  const daemon = world.start(['run']);
  await until(() => world.calls('critic').length > 0);

  expect((await world.cli('backup', copy)).code).toBe(0);
  expect(await refusal(copy)).toContain('not empty');
  expect(await refusal(join(world.stateDir, 'inside'))).toContain('inside the state folder');
  expect(existsSync(join(copy, 'worktrees'))).toBe(false);
  await daemon.stop();
  expect(world.origin.branches()).toEqual(['main']);

  world.loseState();
  cpSync(copy, world.stateDir, { recursive: true });
  await world.settle();

  expect(world.roles()).toEqual(['planner', 'writer', 'critic', 'critic']);
  expect(world.origin.subjects('PAY-7-api')).toEqual(['Refunds (PAY-7)']);
  expect((await world.cli('status', 'PAY-7')).stdout).toMatch(/CODE REVIEW[^]*Attached PAY-7-plan-v1.md/);
});

test('a backup that is older than the Jira ticket still sees its pull request through', async () => {
  const world = await createWorld();
  const copy = join(world.dir, 'backup');
  await world.plan('PAY-7');
  await world.cli('backup', copy);
  world.jira.move('PAY-7', 'Plan Approved');
  await world.settle();

  world.loseState();
  cpSync(copy, world.stateDir, { recursive: true });
  await world.settle();
  world.forge.merge(1);
  await world.settle();

  expect(world.jira.status('PAY-7')).toBe('Done');
  expect(JSON.parse((await world.cli('status', 'PAY-7', '--json')).stdout).spend.calls).toBe(3);
  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
});
