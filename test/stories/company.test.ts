import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startFakeBitbucket } from '../support/fake-forges/bitbucket.ts';
import { startFakeGitLab } from '../support/fake-forges/gitlab.ts';
import { UNKNOWN, US } from '../support/fake-forges/model.ts';
import { STATUSES } from '../support/fake-jira/state.ts';
import { startForwardProxy, startServer } from '../support/forward-proxy.ts';
import { createWorld } from '../support/world/index.ts';

const hostOf = (url) => new URL(url).host;
const RULE = { id: 'automation', name: 'Automation for Jira', type: 'app' };
const WITH_OWN_COLUMN = [...STATUSES, 'In Review'];

test('a whole ticket goes through the proxy that `.env` names, and only NO_PROXY exempts a host', async () => {
  const [proxy, chat] = [await startForwardProxy(), await startServer()];
  const world = await createWorld({ config: { notices: { webhook: `${chat.url}/hook` } } });
  const [jira, forge] = [hostOf(world.jira.url), hostOf(world.forge.config.url)];
  writeFileSync(join(world.dir, '.env'), `HTTP_PROXY=${proxy.url.replace('http://', '')}\r\n`);

  await world.build('PAY-7');

  expect(world.jira.status('PAY-7')).toBe('Code Review');
  expect(world.attached('PAY-7')).toContain('PAY-7-review-1.md');
  const count = (host) => proxy.asked.filter((one) => one === host).length;
  expect([count(jira), count(forge), count(chat.address)]).toEqual([
    world.jira.requests.length,
    world.forge.requests.length,
    1,
  ]);

  proxy.asked.length = 0;
  world.env.no_proxy = `.corp.example, ${jira}`;
  await world.settle();
  expect(new Set(proxy.asked)).toEqual(new Set([forge]));
});

test('a service account whose token has only the documented scopes takes a ticket to a pull request', async () => {
  const world = await createWorld({ jira: { scoped: true } });

  await world.build('PAY-7');

  expect(world.jira.status('PAY-7')).toBe('Code Review');
  expect((await world.cli('doctor')).code).toBe(0);
});

test("a rule that moves the ticket to the team's own column is left to, and the pull request is still followed", async () => {
  const world = await createWorld({ jira: { statuses: WITH_OWN_COLUMN } });
  await world.build('PAY-7');

  world.jira.move('PAY-7', 'In Review', RULE);
  await world.settle();
  world.loseState();
  await world.settle();
  expect(world.jira.moves('PAY-7').slice(-2)).toEqual(['Code Review', 'In Review']);

  world.forge.requestChanges(1, { body: 'Name the amount.' });
  await world.settle();
  expect(world.calls('writer')).toHaveLength(2);

  world.jira.move('PAY-7', 'In Review', RULE);
  world.forge.merge(1);
  await world.settle();
  expect(world.jira.status('PAY-7')).toBe('Done');
});

test("the same move in a person's name stops the work, and the ticket says how to go on", async () => {
  const world = await createWorld({ jira: { statuses: WITH_OWN_COLUMN } });
  await world.build('PAY-7');

  world.jira.move('PAY-7', 'In Review');
  await world.settle();
  expect(world.lastSaid('PAY-7')).toMatch(/no longer followed[^]*@agent resume/);

  await world.say('PAY-7', '@agent resume');
  expect(world.jira.status('PAY-7')).toBe('Code Review');
  expect(world.calls('writer')).toHaveLength(1);
});

test.for(['cloud', 'datacenter'])(
  'on %s, `submit` fills required fields and cuts a long summary',
  async (deployment) => {
    const world = await createWorld({ jira: { deployment } });
    const choices = [{ id: '7', name: 'Payments' }];
    world.jira.requireOnCreate({
      components: { name: 'Components', schema: { type: 'array' }, allowedValues: choices },
    });
    const summary = `Refunds ${'are refused when negative, '.repeat(12)}always`;
    const submit = () =>
      world.start(['submit', '-'], { input: `---\nlabels: [api]\n---\n# ${summary}\n\nText.` }).ended;
    expect(await submit()).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/Components is required.*tracker.createFields/),
    });

    world.configure({ tracker: { createFields: { Component: 'payments' } } });
    expect(await submit()).toMatchObject({ code: 2, stderr: expect.stringContaining('"Component"') });

    world.configure({ tracker: { createFields: { Components: 'payments' } } });
    expect(await submit()).toMatchObject({ code: 0, stdout: expect.stringContaining('PAY-1') });
    await world.settle();
    expect(world.calls('planner')[0].prompt).toContain(summary);
  },
);

test("`doctor` finds Labels missing from the edit screen, a person's token, and an allow-list that is not enforced", async () => {
  const world = await createWorld({ config: { tracker: { mode: 'labels' }, egress: { allow: ['npm'] } } });
  world.file('PAY-7');
  const levels = async () =>
    Object.fromEntries(
      JSON.parse((await world.cli('doctor', '--json')).stdout).checks.map(({ subject, level }) => [
        subject.replace(/.*: /, ''),
        level,
      ]),
    );
  const before = await levels();
  expect(before).toMatchObject({ 'Jira edit screen in PAY': 'pass', 'Allow-list': 'warning' });
  expect(before).not.toHaveProperty('account');

  world.jira.hideFromEditScreen('labels');
  world.forge.intercept(({ path }) =>
    path === '/user' ? { status: 200, body: { login: 'dana', type: 'User' } } : undefined,
  );

  expect(await levels()).toMatchObject({ 'Jira edit screen in PAY': 'failure', account: 'warning' });
});

async function worldOn(startFake) {
  const world = await createWorld();
  const forge = await startFake({ repositories: { 'acme/api': world.origin.path } });
  onTestFinished(() => forge.close());
  world.configure({ forge: forge.config });
  return { world, forge };
}

test("on GitLab, a merged-results pipeline holds the gate, and its failed job is the ticket's", async () => {
  const { world, forge } = await worldOn(startFakeGitLab);
  await world.build('PAY-7');

  const merge = forge.runMergedResults(1);
  forge.setCheck(merge, 'integration', 'pending');
  await world.settle();
  expect(forge.gateShownOn(1)).toBe('success');

  forge.setCheck(merge, 'integration', 'failed', 'Refund of 0 was accepted');
  await world.settle();
  expect(world.lastSaid('PAY-7')).toContain('Refund of 0 was accepted');
});

test("on GitLab, the pipeline of an earlier head does not stand for a person's later commit", async () => {
  const { world, forge } = await worldOn(startFakeGitLab);
  await world.build('PAY-7');
  forge.setCheck(forge.runMergedResults(1), 'integration', 'failed');
  world.origin.push('PAY-100-api', { 'NOTES.md': 'Mine.\n' }, 'Add notes');

  await world.settle();
  expect([world.jira.status('PAY-7'), forge.gateShownOn(1)]).toEqual(['Code Review', undefined]);

  forge.setCheck(forge.runMergedResults(1), 'integration', 'passed');
  await world.settle();
  expect(forge.gateShownOn(1)).toBe('pending');
});

test.for([
  [['lead', US], ['lead']],
  [[UNKNOWN], []],
])(
  'on Bitbucket with the default reviewers %j, the pull request opens and shows the gate',
  async ([listed, asked]) => {
    const { world, forge } = await worldOn(startFakeBitbucket);
    forge.defaultReviewers.push(...listed);

    await world.build('PAY-7');

    expect([forge.pullRequests[0].reviewers, forge.gateShownOn(1)]).toEqual([asked, 'success']);
  },
);
