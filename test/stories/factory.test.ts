import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { draftFor, FACTORY_ROLES, reconFor, routed, strategyIn } from '../support/world/factory.ts';
import { createWorld, DESCRIPTION, honestFiles, until } from '../support/world/index.ts';

const createFactory = ({ config = {}, ...scripts } = {}) =>
  createWorld({ ...FACTORY_ROLES, ...scripts, config: { flow: 'factory', ...config } });
const guess = (question, impact = 'high') => ({ question, default: 'Yes', impact });
const noGo = ({ number }) => ({ verdict: 'NO-GO', blockers: [`Gap number ${number} in the contract.`] });

test('a feature stops once, with diff, verdicts and assumptions, and nothing is pushed until that commit is approved', async () => {
  const lead = { id: 'lead', name: 'Lee Lead' };
  const world = await createFactory({
    config: { tracker: { approvers: ['lead'] } },
    router: routed('bug', { depth: 'standard' }),
    recon: ({ key }) => reconFor(key, { blastRadius: ['api/openapi.yaml'] }),
    clarifier: { assumptions: [guess('Is zero allowed?', 'low')] },
    author: [({ key }) => draftFor(key, { tasks: [{ text: 'Do it' }] }), FACTORY_ROLES.author],
  });

  await world.plan('PAY-7');

  expect(world.roles().slice(0, 8)).toEqual([
    'router',
    'recon',
    'clarifier',
    'author',
    'author',
    'specGate',
    'writer',
    'critic',
  ]);
  expect(
    world
      .roles()
      .slice(8)
      .toSorted((a, b) => a.localeCompare(b)),
  ).toEqual(['acceptance', 'code', 'documentation', 'tests'].map((name) => `reviewer:${name}`));
  expect(world.calls('author')[1].prompt).toContain('No task builds requirement R1.');
  expect(world.lastSaid('PAY-7')).toMatch(
    /needs your approval[^]*A1\. Is zero allowed\?[^]*critic: \*\*pass\*\*, 10\/10[^]*\+exports\.pay7/,
  );

  world.jira.move('PAY-7', 'Plan Approved');
  await world.settle();
  expect(world.lastSaid('PAY-7')).toContain('is not an approver');
  expect(world.origin.branches()).toEqual(['main']);

  world.jira.move('PAY-7', 'Plan Approved', lead);
  await world.settle();
  expect(world.said('PAY-7').join()).toContain(
    `Commit ${world.origin.tip('PAY-100-api').slice(0, 8)} is built`,
  );
  expect(world.jira.status('PAY-7')).toBe('Code Review');
  expect(readdirSync(join(world.stateDir, 'worktrees'))).toEqual([]);

  world.loseState();
  world.forge.merge(1);
  await world.settle();
  expect(world.jira.status('PAY-7')).toBe('Done');
});

test('a rejection or an overruled assumption goes back to the writer, and an approval given too early counts for nothing', async () => {
  const world = await createFactory({
    author: ({ key }) => draftFor(key, { assumptions: [guess('Is zero allowed?')] }),
    critic: [({ key, honestly }) => (world.jira.comment(key, '@agent approve'), honestly())],
  });
  await world.plan('PAY-7');
  expect(world.said('PAY-7').join()).toContain('nothing to approve yet');

  world.jira.comment('PAY-7', '@agent assume 1 No, zero is refused');
  world.jira.comment('PAY-7', '@agent reject Name the function after what it does');
  world.jira.comment('PAY-7', '@agent approve');
  await world.settle();

  expect(world.calls('writer')).toHaveLength(2);
  expect(world.calls('writer')[1].prompt).toMatch(/No, zero is refused[^]*Name the function/);
  expect(world.lastSaid('PAY-7')).toMatch(/needs your approval[^]*Assumed: No, zero is refused/);
  expect(world.origin.branches()).toEqual(['main']);
  expect((await world.cli('status', 'PAY-7')).stdout).toContain('sent it back');
});

test('an unsure router asks one question before any work, and neither its doubt nor its nonsense becomes a guess', async () => {
  const unsure = routed('feature', { confidence: 0.4, question: 'Is this failing in production now?' });
  const world = await createFactory({
    config: { flow: 'staged', factory: { label: 'factory' } },
    router: ({ key, prompt }) => {
      if (key === 'PAY-3') return routed('epic');
      return key === 'PAY-1' && prompt.includes('No, it is planned work') ? routed('feature') : unsure;
    },
    author: { specification: {}, blocked: 'Far enough.' },
  });
  for (const key of ['PAY-1', 'PAY-2', 'PAY-3']) world.file(key, { labels: ['api', 'Factory'] });

  await world.settle();
  expect(new Set(world.roles())).toEqual(new Set(['router']));
  expect(world.said('PAY-1')).toEqual([expect.stringContaining('Is this failing in production now?')]);
  expect(world.lastSaid('PAY-3')).toContain('The router gave no usable answer');

  world.jira.comment('PAY-1', 'No, it is planned work.');
  await world.say('PAY-2', 'Perhaps.');
  expect(world.calls('recon').map(({ key }) => key)).toEqual(['PAY-1']);
  expect(world.lastSaid('PAY-2')).toContain('still unsure');
});

test('when the specification loop is spent, the arbiter gives one more round, narrows the scope, or stops', async () => {
  const world = await createFactory({
    specGate: (call) =>
      call.key === 'PAY-2' && call.prompt.includes('AC1:') && !call.prompt.includes('AC2:')
        ? { verdict: 'GO' }
        : noGo(call),
    arbiter: ({ key }) => ({
      decision: { 'PAY-1': 'round', 'PAY-2': 'narrow', 'PAY-3': 'stop' }[key],
      reason: 'The ledger is not ready.',
      drop: ['AC2'],
    }),
  });
  world.file('PAY-1');
  world.file('PAY-2', { description: `${DESCRIPTION}\n- The ledger is told` });
  world.file('PAY-3');

  await world.settle();

  const drafts = (ticket) => world.calls('author').filter(({ key }) => key === ticket);
  expect(['PAY-1', 'PAY-2', 'PAY-3'].map((key) => drafts(key).length)).toEqual([3, 3, 2]);
  expect(drafts('PAY-1')[2].prompt).toContain('The arbiter says: The ledger is not ready.');
  expect(world.said('PAY-1')).toEqual([expect.stringContaining('The specification is NO-GO')]);
  expect(world.lastSaid('PAY-2')).toContain('criterion AC2 was cut from the scope');
  expect(world.said('PAY-3')).toEqual([expect.stringContaining('The arbiter stopped')]);

  world.scripts.specGate = { verdict: 'GO' };
  await world.say('PAY-3', '@agent retry Leave the ledger out');
  expect(drafts('PAY-3').at(-1).prompt).toContain('COR1: Leave the ledger out');
  expect(world.lastSaid('PAY-3')).toMatch(/COR1.*Leave the ledger out[^]*needs your approval/);
});

test('too many high-impact assumptions, and a write to a guarded path, each stop the run early until approved', async () => {
  const world = await createFactory({
    author: ({ key }) =>
      draftFor(key, {
        assumptions: ['A?', 'B?', 'C?'].map((question) => guess(question)),
        files: ['**', '.github/workflows/ci.yml'],
      }),
    writer: ({ key, write }) => write({ ...honestFiles(key), '.github/workflows/ci.yml': 'on: push\n' }),
  });

  await world.plan('PAY-7');
  expect(world.lastSaid('PAY-7')).toContain('3 high-impact assumptions');
  expect(world.calls('writer')).toEqual([]);

  await world.say('PAY-7', '@agent approve');
  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.lastSaid('PAY-7')).toContain(
    'guarded path, which needs your approval: `.github/workflows/ci.yml`',
  );

  await world.say('PAY-7', '@agent approve');
  expect(world.lastSaid('PAY-7')).toMatch(
    /needs your approval[^]*the guarded path `.github\/workflows\/ci.yml` was allowed/,
  );
  expect(world.calls('writer')).toHaveLength(1);
  expect(world.origin.branches()).toEqual(['main']);
});

test('a chore needs no specification; one that changes behaviour or a test goes back to the router once, then to a person', async () => {
  const tidied = { 'src/total.js': 'exports.total = (amounts) => amounts.reduce((a, b) => a + b, 0);\n' };
  const world = await createFactory({
    router: routed('chore'),
    recon: ({ key }) => ({
      seam: 'Shorter names.',
      files: ['README.md'],
      behaviourChange: key === 'PAY-2' ? 'Totals round down.' : null,
    }),
    writer: ({ key, number, write, read }) => {
      if (key === 'PAY-1') return number === 1 ? { needsFiles: ['src/total.js'] } : write(tidied);
      return write({
        ...tidied,
        'test/total.test.js': read('test/total.test.js').replace('[1, 2]', '[2, 1]'),
      });
    },
  });
  for (const key of ['PAY-1', 'PAY-2', 'PAY-3']) world.file(key);

  await world.settle();

  const rolesOf = (ticket) =>
    world
      .calls()
      .filter(({ key }) => key === ticket)
      .map(({ role }) => role.split(':')[0]);
  expect(rolesOf('PAY-1')).toEqual(['router', 'recon', 'writer', 'writer', 'critic', 'reviewer', 'reviewer']);
  expect(world.lastSaid('PAY-1')).toContain('the writer added `src/total.js` to its scope');
  expect(rolesOf('PAY-2')).toEqual(['router', 'recon', 'router', 'recon']);
  expect(world.lastSaid('PAY-3')).toMatch(/No returns to the router are left.*a test had to change/);
  expect(world.calls('router').at(-1).prompt).toContain('This is not a chore');
  expect(world.origin.branches()).toEqual(['main']);
});

test('three writers race for a hotfix; code drops a cheat, a blind arbiter picks, and a retrospective must exist', async () => {
  const world = await createFactory({
    router: routed('hotfix', { severity: 'critical' }),
    async writer({ key, prompt, write }) {
      await until(() => world.calls('writer').length % 3 === 0);
      const strategy = strategyIn(prompt);
      const files = honestFiles(key, { smallest: 1, cause: 2, guard: 3 }[strategy]);
      write(
        strategy === 'smallest'
          ? { ...files, 'test/pay7.test.js': "test('nothing', () => require('node:assert').ok(1 > 0));\n" }
          : files,
      );
    },
    hotfixArbiter: ({ number, prompt }) => {
      expect(prompt).not.toMatch(/Attempt 1|smallest patch|"fix C"/);
      const winner = /name="fix (\w)">(?:(?!<\/data)[^])*Attempt 2/.exec(prompt)[1];
      return { winner: number === 1 ? null : winner, reason: 'Look at the caller too.' };
    },
    retrospective: (call) => (call.number > 6 ? FACTORY_ROLES.retrospective : ''),
  });

  await world.plan('PAY-7');
  expect(new Set(world.calls('writer').map(({ cwd }) => cwd)).size).toBe(3);
  expect(world.calls('triage')[1].prompt).toContain('Look at the caller too.');
  expect(world.lastSaid('PAY-7')).toMatch(/needs your approval[^]*There is no retrospective yet/);

  await world.say('PAY-7', '@agent approve');
  expect(world.origin.show('PAY-100-api', 'src/pay7.js')).toContain('Attempt 2');
  expect(world.jira.status('PAY-7')).toBe('Escalated');

  await world.say('PAY-7', '@agent retry');
  expect(world.attachment('PAY-7', 'PAY-7-retrospective.md')).toContain('A refund is positive.');
  expect(world.jira.status('PAY-7')).toBe('Code Review');
});

test('a hotfix whose fixes keep being disqualified stops after its bound, having pushed nothing', async () => {
  const world = await createFactory({
    router: routed('hotfix'),
    writer: ({ number }) => ({ blocked: `Dead end ${number}.` }),
  });

  await world.plan('PAY-7');

  expect(world.calls('triage')).toHaveLength(2);
  expect(world.lastSaid('PAY-7')).toContain('No returns to triage are left');
  expect(world.origin.branches()).toEqual(['main']);
});
