import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { expect, onTestFinished, test } from 'vitest';
import { GITHUB_TOKEN } from '../support/cheats/case.ts';
import { writeFiles } from '../support/world/agents.ts';
import { draftFor, FACTORY_ROLES, reconFor, routed } from '../support/world/factory.ts';
import { createWorld, DESCRIPTION, honestFiles, planFor, rejecting, until } from '../support/world/index.ts';

/** `addPasswords` gives each to the URL of a lane that no ticket uses. */
async function worldWith(passwords, { config = {}, ...options } = {}) {
  const whole = { ...config, lanes: { ...config.lanes } };
  const world = await createWorld({ ...options, config: whole });
  function addPasswords(...words) {
    for (const word of words) {
      const repo = `${world.forge.config.url.replace('//', `//bot:${word}@`)}/unused.git`;
      whole.lanes[`unused${Object.keys(whole.lanes).length}`] = { repo };
    }
    world.configure();
  }
  addPasswords(...passwords);
  return { ...world, addPasswords };
}

const OUR_WORDS = [
  'lanekeeper Lanekeeper approved critic answered correctness Correctness blocking criteria postgres staged',
  'implement override progress assumptions requirements Requirements specification storefront payments',
  'CHECKOUT CHECKOUT-7',
].flatMap((line) => line.split(' '));

const paymentsFor = (key, attempt = 1) => {
  const name = `payments${key.at(-1)}`;
  return {
    [`src/${name}.js`]: `// ${key}, attempt ${attempt}\nexports.allows = (amount) => amount > 0;\n`,
    [`test/${name}.test.js`]: `const { allows } = require('../src/${name}.js');\ntest('refuses', () => require('node:assert').equal(allows(-1), false));\n`,
  };
};
const IN_CHECKOUT = { labels: ['storefront'], epic: 'CHECKOUT-100' };

/** Nobody in this world says a password, so nothing may be redacted. */
async function collidingWorld({ config = {}, ...scripts }) {
  const files = (key) => ({ files: Object.keys(paymentsFor(key)) });
  const world = await worldWith(OUR_WORDS, {
    ...FACTORY_ROLES,
    planner: ({ key }) => planFor(key, files(key)),
    recon: ({ key }) => reconFor(key, files(key)),
    author: ({ key }) => draftFor(key, files(key)),
    writer: ({ key, number, write }) => write(paymentsFor(key, number)),
    ...scripts,
    config: { tracker: { jql: 'project = CHECKOUT' }, lanes: { storefront: {} }, ...config },
  });
  world.addPasswords(world.origin.tip('main').slice(4, 16));
  return world;
}

/** The lane's tests print the path of the temporary folder, which has one of the words in it. */
const withoutTempDir = (text) => text.replaceAll('/[REDACTED]-', '');

const onTicket = (world, key) =>
  JSON.stringify([world.said(key), world.jira.attachments(key), world.jira.property(key)]);

test('passwords that are our own words leave the staged flow, its markers, keys and branches whole', async () => {
  const world = await collidingWorld({
    config: { limits: { attempts: 1 } },
    critic: ({ key, honestly }) => (key === 'CHECKOUT-7' ? rejecting('No.', 'src/payments7.js') : honestly()),
  });
  await world.plan('CHECKOUT-7', IN_CHECKOUT);
  expect(world.lastSaid('CHECKOUT-7')).toContain('AC1: A negative amount is rejected');

  world.loseState();
  world.jira.comment('CHECKOUT-7', '@agent approve');
  const { stderr } = await world.settle();
  expect(world.lastSaid('CHECKOUT-7')).toMatch(/`lanekeeper\/CHECKOUT-7`[^]*blocking[^]*src\/payments7\.js/);
  expect(world.calls('critic')[0].prompt).toContain('"correctness"');
  expect(world.calls('critic')[0].prompt).toContain("require('../src/payments7.js')");
  expect(stderr).toMatch(/"ticket":"CHECKOUT-7".*implement passed/);

  world.addPasswords(world.origin.tip('lanekeeper/CHECKOUT-7').slice(0, 8));
  await world.say('CHECKOUT-7', '@agent override It is fine.');
  await world.build('CHECKOUT-8', IN_CHECKOUT);

  const [{ title, body }] = world.forge.pullRequests;
  expect(title).toBe('CHECKOUT-100-storefront: CHECKOUT-7, CHECKOUT-8');
  expect(body.match(/\(lanekeeper-(begin|end)/g)).toHaveLength(4);
  const status = (await world.cli('status', 'CHECKOUT-7', '--json')).stdout;
  expect(status).toContain('lanekeeper/CHECKOUT-7');
  expect(withoutTempDir(stderr + status + body + onTicket(world, 'CHECKOUT-7'))).not.toContain('REDACTED');
  expect(world.roles()).toEqual(['planner', 'writer', 'critic', 'planner', 'writer', 'critic']);

  world.forge.merge(1);
  await world.settle();
  await world.cli('learn', 'propose');
  expect(JSON.parse(readFileSync(join(world.dir, 'learned/runs/CHECKOUT-7.json'), 'utf8'))).toMatchObject({
    run: 'CHECKOUT-7',
    lane: 'storefront',
    signals: [{ kind: 'override' }],
  });
});

test('they leave the factory whole too, and what it writes back to the knowledge base', async () => {
  const world = await collidingWorld({ config: { flow: 'factory' } });
  await world.cli('kb', 'init', '--repo', world.origin.checkout);
  world.origin.push('main', {}, 'Start the knowledge base');
  world.addPasswords('sightings');

  await world.plan('CHECKOUT-7', IN_CHECKOUT);
  expect(world.lastSaid('CHECKOUT-7')).toContain('needs your approval');
  await world.say('CHECKOUT-7', '@agent approve');
  expect(world.forge.pullRequests[0].body).toContain('(lanekeeper-end');
  expect(world.attachment('CHECKOUT-7', 'CHECKOUT-7-plan-v1.md')).not.toContain('REDACTED');
  expect(withoutTempDir(world.forge.pullRequests[0].body)).not.toContain('REDACTED');

  world.loseState();
  world.forge.merge(1);
  await world.settle();
  expect(world.jira.status('CHECKOUT-7')).toBe('Done');
});

test('the terminal files a ticket under its real key and lane, and `review` gives real findings', async () => {
  const world = await collidingWorld({
    // Of the config's credentials, `review` reads only the doors'.
    config: { tracker: { kind: 'local' }, doors: { generic: { secret: 'src/payments7.js' } } },
    critic: rejecting('No.', 'src/payments7.js'),
  });
  const ticket = `---\nkey: CHECKOUT-7\nlabels: [storefront]\n---\n# Refuse it\n\n${DESCRIPTION}\n`;
  writeFiles(world.dir, { 'ticket.md': ticket });
  expect((await world.cli('submit', 'ticket.md')).stdout).toBe('CHECKOUT-7\n');
  await world.settle();
  expect(world.roles()).toEqual(['planner']);

  world.origin.push('feature', paymentsFor('CHECKOUT-7'), 'Refuse it (CHECKOUT-7)');
  const { stdout } = await world.cli(...REVIEW, '--lane', 'storefront');
  expect(JSON.parse(stdout).findings).toMatchObject([
    { severity: 'blocking', dimension: 'correctness', file: 'src/payments7.js' },
  ]);
});

test.each([
  ['lanekeeper', 'json lanekeeper-plan', 'json [REDACTED]-plan'],
  ['approach', '"approach":', '"[REDACTED]":'],
])('a plan that 0.1.0 damaged for the password %s is built as it is', async (password, whole, damaged) => {
  const world = await worldWith([password]);
  await world.plan('PAY-7', { description: `Log in with ${password}.\n\n${DESCRIPTION}` });
  const plan = world.attachment('PAY-7', 'PAY-7-plan-v1.md');
  // It starts with what 0.1.0 gives for this ticket.
  expect(plan).toContain('"basis": "6ee67adef3fe27f25c974568-');
  world.jira.removeAttachment('PAY-7', 'PAY-7-plan-v1.md');
  world.jira.attach('PAY-7', 'PAY-7-plan-v1.md', plan.replace(whole, damaged));
  world.loseState();

  await world.say('PAY-7', '@agent approve');

  expect(world.jira.status('PAY-7')).toBe('Code Review');
  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
});

const REVIEW = ['review', '--repo', 'checkout', '--base', 'HEAD~1', '--ticket', 'ticket.md', '--json'];

const WORD = 'sunflower-meadow';
/** Says a password that is an ordinary word, and a token, beside a name for the way that they came in by. */
const via = (way) => `${way} ${WORD} ${GITHUB_TOKEN}`;

function expectRedacted(text, ways) {
  expect(text.match(new RegExp(`.{0,80}(${WORD}|${GITHUB_TOKEN})`, 'g'))).toBeNull();
  const plain = text.replaceAll('\\', '');
  expect(ways.filter((way) => !plain.includes(`${way} [REDACTED] [REDACTED]`))).toEqual([]);
}

/** The store and the receipts, without the clone and the worktrees, which hold the code as it is. */
function stored({ stateDir }) {
  return readdirSync(stateDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => !/\/(repos|worktrees)\//.test(path))
    .map((path) => readFileSync(path, 'latin1'))
    .join('\n');
}

/** A mail server and a chat webhook, and all that they were sent. */
async function startRecipients() {
  const [mails, notices] = [[], []];
  const smtp = new SMTPServer({
    authOptional: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 1,
    onData: async (stream, _session, accept) => {
      mails.push((await textOf(stream)).replaceAll('=\r\n', ''));
      accept();
    },
  });
  const chat = createServer(async (request, response) => {
    notices.push(await textOf(request));
    response.end('ok');
  });
  await Promise.all([smtp, chat].map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
  onTestFinished(() => [smtp, chat].forEach((server) => server.close()));
  const config = {
    mail: { url: `smtp://127.0.0.1:${smtp.server.address().port}`, to: ['team@example.com'] },
    notices: { webhook: `http://127.0.0.1:${chat.address().port}/hook` },
  };
  return { mails, notices, config };
}

test('a password or token from a person, an agent, a command or a service gets out nowhere', async () => {
  const recipients = await startRecipients();
  const lane = { commands: { lint: 'cat say.txt' } };
  const old = `const assert = require('node:assert');\ntest('${via('test name')}', () => assert.ok(require('../src/total.js')));\n`;
  const world = await worldWith([WORD], {
    config: { ...recipients.config, autoFix: true, http: { port: 0 } },
    files: { 'test/old.test.js': old, 'say.txt': via('output') },
    lane,
    planner: ({ key }) => `${via('transcript')}\n${JSON.stringify(planFor(key, { approach: via('plan') }))}`,
    writer: [
      ({ key, write }) => {
        write({ ...honestFiles(key), 'test/old.test.js': null, 'src/pay7.js': `// ${via('patch')}\n` });
        return { assumptions: [{ question: via('assumption'), default: 'Yes', impact: 'low' }] };
      },
      { blocked: via('blocked') },
      ({ key, write }) => write({ ...honestFiles(key), 'test/old.test.js': old }),
    ],
    critic: [rejecting(via('finding'))],
  });
  let log = '';
  const settle = async () => void (log += (await world.settle()).stderr);
  const dana = { id: 'dana', name: via('name') };

  world.file('PAY-7', {
    summary: via('summary'),
    description: `${via('description')}\n\n${DESCRIPTION}`,
    labels: ['api', GITHUB_TOKEN],
  });
  await settle();
  const plan = world
    .attachment('PAY-7', 'PAY-7-plan-v1.md')
    .replaceAll('Reject negative amounts', via('attachment'));
  const revised = plan.replace('"version": 1', '"version": 2');
  world.jira.attach('PAY-7', 'PAY-7-plan-v2.md', revised);
  world.jira.comment('PAY-7', `@agent approve ${via('comment')}`, dana);
  await settle();
  expect(world.jira.status('PAY-7')).toBe('Escalated');

  world.jira.comment('PAY-7', '@agent retry');
  await settle();
  world.forge.setCheck(world.origin.tip('PAY-100-api'), 'lint', 'failed', via('check log'));
  await settle();
  world.forge.requestChanges(1, {
    by: 'maintainer',
    canWrite: true,
    body: via('review'),
    comments: [{ file: 'src/pay7.js', line: 1, text: via('review comment') }],
  });
  await settle();

  // Only now, since a writer has to run the lane's commands and is told them as they are.
  lane.commands.lint = `true ${via('command line')}`;
  world.configure();
  const recover = world.jira.intercept(({ method, path }) =>
    method === 'POST' && path.endsWith('/comment')
      ? { status: 400, body: { errorMessages: [via('error')] } }
      : undefined,
  );
  world.jira.comment('PAY-7', '@critic');
  log += (await world.cli('run', '--once')).stderr;
  recover();
  await world.runUntil(() => world.forge.pullRequests[0].body.includes('command line'));
  await settle();

  const daemon = world.start(['run']);
  const url = await until(() => /"url":"(http:[^"]+)"/.exec(daemon.output.stderr)?.[1]);
  const page = await (await fetch(new URL('tickets/PAY-7', url))).text();
  await daemon.stop();
  await world.cli('learn', 'propose');

  const prompts = world.calls().map(({ prompt }) => prompt);
  expectRedacted(prompts.join(), [
    'summary',
    'description',
    'comment',
    'name',
    'attachment',
    'output',
    'finding',
    'test name',
    'check log',
    'review',
    'review comment',
  ]);
  expectRedacted(onTicket(world, 'PAY-7').replace(JSON.stringify(revised), ''), [
    'plan',
    'blocked',
    'patch',
    'finding',
  ]);
  expectRedacted(JSON.stringify(world.forge.pullRequests), [
    'summary',
    'attachment',
    'assumption',
    'command line',
  ]);
  expectRedacted(recipients.mails.join(), ['blocked']);
  expectRedacted(recipients.notices.join(), ['summary']);
  expectRedacted(log, ['error', 'blocked']);
  expectRedacted(stored(world), ['transcript', 'output', 'error']);
  expectRedacted(page, ['summary', 'finding']);
  expectRedacted((await world.cli('status', 'PAY-7', '--json')).stdout, ['summary']);
  expectRedacted(readFileSync(join(world.dir, 'learned/runs/PAY-7.json'), 'utf8'), ['review']);
});

test("a hotfix that takes a password out of the code shows it to nobody, and nor does a person's commit", async () => {
  const world = await worldWith([WORD], {
    ...FACTORY_ROLES,
    router: routed('hotfix'),
    config: { flow: 'factory', doors: { generic: { secret: WORD } } },
    files: { 'src/pay7.js': `// ${via('removed line')}\n`, 'AGENTS.md': `Never print ${GITHUB_TOKEN}.` },
    writer: ({ key, write }) => write(honestFiles(key)),
  });
  await world.plan('PAY-7');
  await world.say('PAY-7', '@agent approve');
  world.forge.merge(1);
  await world.settle();

  expect(world.jira.status('PAY-7')).toBe('Done');
  for (const role of ['hotfixArbiter', 'critic', 'retrospective'])
    expectRedacted(world.calls(role)[0].prompt, ['removed line']);
  expectRedacted(onTicket(world, 'PAY-7') + stored(world), ['removed line']);

  world.origin.push('feature', honestFiles('PAY-8'), via('subject'));
  writeFiles(world.dir, { 'ticket.md': `# Refuse it\n\n${DESCRIPTION}\n` });
  const stopped = await world.cli(...REVIEW, '--lane', 'api');
  expect(JSON.parse(stopped.stdout).findings).toMatchObject([{ source: 'secrets' }]);
  world.configure({ secrets: { allow: [WORD, GITHUB_TOKEN] } });
  const allowed = await world.cli(...REVIEW, '--lane', 'api');
  expectRedacted(stopped.stdout + allowed.stdout, []);
  expectRedacted(world.calls('critic').at(-1).prompt, ['subject']);
});
