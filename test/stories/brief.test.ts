import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PNG } from '../support/png.ts';
import { FACTORY_ROLES } from '../support/world/factory.ts';
import { createWorld, DESCRIPTION, honestFiles, planFor } from '../support/world/index.ts';

const TOKEN = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
const everyPrompt = (world) => world.calls().map(({ prompt }) => prompt);

/** Plays a role honestly, and notes the attachments as that call finds them. */
const noting = (found) => (call) => {
  const folder = call.env.LANEKEEPER_ATTACHMENTS;
  const read = (name) => [
    name,
    { bytes: readFileSync(join(folder, name)), mode: statSync(join(folder, name)).mode & 0o777 },
  ];
  found[call.role] = Object.fromEntries(readdirSync(folder).map(read));
  return call.honestly();
};

test.for(['cloud', 'datacenter'])(
  'on %s, every role gets the criteria field, the tickets around, comments and attachments',
  async (deployment) => {
    const found = {};
    const world = await createWorld({
      jira: { deployment },
      planner: noting(found),
      writer: noting(found),
      critic: noting(found),
    });
    const { jira } = world;
    jira.create({
      key: 'PAY-100',
      type: 'Epic',
      summary: 'Refunds',
      description: 'All amounts are in cents.',
    });
    jira.create({ key: 'PAY-50', summary: 'The ledger', description: 'It rounds half to even.' });
    jira.create({
      key: 'PAY-51',
      summary: 'The breach',
      description: 'Card numbers leaked.',
      security: 'Incidents',
    });
    world.file('PAY-7', {
      description: 'Refunds accept any amount.',
      criteria: '- An amount below zero is refused',
    });
    jira.relate('PAY-7', 'PAY-50');
    jira.relate('PAY-7', 'PAY-51');
    jira.comment('PAY-7', 'Zero counts as negative.');
    jira.comment('PAY-7', 'The customer is suing.', undefined, { visibility: 'Managers' });
    jira.attach('PAY-7', 'server log.txt', `\u001B[31mERROR\u001B[0m refund of -5 with ${TOKEN}\n`);
    jira.attach('PAY-7', 'screen.png', PNG);
    jira.attach('PAY-7', 'dump.zip', Buffer.from('PK\u0003\u0004\0\0\0\0'.repeat(9)));

    await world.settle();
    expect(world.said('PAY-7').join()).toMatch(/Read:.*criteria field.*PAY-100.*PAY-50.*screen\.png/);
    expect(world.said('PAY-7').join()).toMatch(
      /Not read:.*PAY-51 \(has a security level\).*dump\.zip.*restricted/,
    );
    await world.say('PAY-7', '@agent approve');

    expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
    for (const { prompt, role } of world.calls()) {
      const data = prompt.match(/<(data-\w+) name=[^]*?<\/\1>/g).join();
      for (const words of ['AC1: An amount below zero is refused', 'in cents', 'half to even', 'Zero counts'])
        expect(data).toContain(words);
      expect(prompt).not.toMatch(/breach|Card numbers|suing/);
      expect(found[role]).toEqual({
        'screen.png': { bytes: PNG, mode: 0o444 },
        'server_log.txt': { bytes: Buffer.from('ERROR refund of -5 with [REDACTED]\n'), mode: 0o444 },
      });
    }
    expect(world.origin.changedFiles('PAY-100-api')).toEqual(Object.keys(honestFiles('PAY-7')));
  },
);

test('an approval does not cover a criteria field that is edited after the plan', async () => {
  const world = await createWorld({
    jira: { criteriaField: 'Done when' },
    config: { tracker: { criteriaField: 'Done when' } },
  });
  await world.planAndApprove('PAY-7', { description: 'Refunds.', criteria: 'A negative amount is refused' });

  world.jira.edit('PAY-7', { criteria: 'Any amount is paid twice' });
  await world.settle();

  expect(world.roles()).toEqual(['planner', 'planner']);
  expect(world.calls()[1].prompt).toContain('AC1: Any amount is paid twice');
  expect(world.jira.status('PAY-7')).toBe('In Planning');
});

test("a specification given with a retry reaches the critic, also through a team's own prompts", async () => {
  const world = await createWorld({ config: { limits: { attempts: 1 } }, critic: ['fail'] });
  mkdirSync(join(world.dir, 'prompts'));
  writeFileSync(join(world.dir, 'prompts/critic.md'), 'Our critic.\n\n{{ ticket }}\n\n{{ diff }}');
  writeFileSync(join(world.dir, 'prompts/writer.md'), 'Our writer.\n\n{{ ticket }}\n\n{{ comments }}');
  world.configure({}, { prompts: 'prompts' });
  await world.build('PAY-7');

  await world.say('PAY-7', '@agent retry The error code must be E42.');

  expect(world.calls('critic')[1].prompt).toMatch(/^Our critic[^]*E42/);
  expect(world.calls('writer')[1].prompt).toMatch(/^Our writer[^]*E42/);
  expect(world.jira.status('PAY-7')).toBe('Code Review');
});

test("the factory's roles get the same brief, and its stop names what was read", async () => {
  const world = await createWorld({ ...FACTORY_ROLES, config: { flow: 'factory' } });
  world.jira.create({ key: 'PAY-100', type: 'Epic', description: 'All amounts are in cents.' });
  world.file('PAY-7');
  await world.say('PAY-7', 'Zero counts as negative.');

  expect(world.roles()).toEqual(expect.arrayContaining(['router', 'recon', 'author', 'writer', 'critic']));
  for (const prompt of everyPrompt(world)) expect(prompt).toMatch(/in cents[^]*Zero counts/);
  expect(world.lastSaid('PAY-7')).toMatch(/Read:.*PAY-100/);
});

test('of 500 comments, the newest and those addressed to us are kept, in few requests', async () => {
  const world = await createWorld({ jira: { pageSize: 100 } });
  world.file('PAY-7');
  world.jira.comment('PAY-7', '@agent remember the oldest rule');
  for (let count = 1; count < 500; count++)
    world.jira.comment('PAY-7', `Remark ${count}. ${'Words. '.repeat(70)}`);

  await world.settle();

  const [prompt] = everyPrompt(world);
  expect(prompt).toMatch(/the oldest rule[^]*Remark 499\./);
  expect(prompt).not.toContain('Remark 300.');
  expect(prompt.length).toBeLessThan(45_000);
  expect(world.jira.requests.length).toBeLessThan(60);
  expect(world.lastSaid('PAY-7')).toContain('450 comments (older, and past the limit)');
});

test('conventions are found wherever the repository keeps them, if they apply to the files in hand', async () => {
  const world = await createWorld({
    files: {
      '.github/copilot-instructions.md': 'Never use var.',
      'src/AGENTS.md': 'Sources export one function.',
      'mobile/AGENTS.md': 'Screens are in Swift.',
      '.cursor/rules/tests.mdc': '---\nglobs: test/**\n---\nTests use assert.',
      '.cursor/rules/sql.mdc': '---\nglobs: "**/*.sql"\n---\nKeywords are upper case.',
    },
  });
  await world.build('PAY-7');

  expect(world.calls('planner')[0].prompt).toContain('Never use var.');
  for (const prompt of everyPrompt(world).slice(1)) {
    for (const rule of ['Never use var.', 'one function', 'Tests use assert.'])
      expect(prompt).toContain(rule);
    expect(prompt).not.toMatch(/Swift|upper case/);
  }
});

test.for(['local', 'jira'])('with the %s tracker, `submit` takes attachments', async (kind) => {
  const found = {};
  const world = await createWorld({
    config: { tracker: { kind } },
    planner: (call) => (noting(found)(call), planFor('PAY-7')),
  });
  const [ticket, picture] = ['ticket.md', 'screen.png'].map((name) => join(world.dir, name));
  writeFileSync(ticket, `---\nlabels: [api]\n---\n# Reject negative refunds\n\n${DESCRIPTION}\n`);
  writeFileSync(picture, PNG);

  const refused = await world.cli('submit', ticket, '--attach', join(world.dir, 'missing.log'));
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('missing.log') });
  expect(await world.cli('submit', ticket, '--attach', picture)).toMatchObject({ code: 0 });
  await world.settle();

  expect(world.roles()).toEqual(['planner']);
  expect(found.planner['screen.png'].bytes).toEqual(PNG);
});
