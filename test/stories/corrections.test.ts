import { expect, test } from 'vitest';
import { draftFor, FACTORY_ROLES, reconFor, routed } from '../support/world/factory.ts';
import { createWorld, honestFiles, planFor, TEN_OUT_OF_TEN } from '../support/world/index.ts';

const createFactory = ({ config = {}, ...scripts } = {}) =>
  createWorld({ ...FACTORY_ROLES, ...scripts, config: { flow: 'factory', ...config } });

const IGNORE = 'Bad input must not throw; ignore it';
const DESCRIPTION = 'Refunds accept any amount.\n\n## Acceptance criteria\n\n- Bad input throws';

const version = (onBadInput, check) => ({
  'src/pay7.js': `exports.pay7 = (amount) => {\n  if (amount < 0) ${onBadInput};\n  return amount;\n};\n`,
  'test/pay7.test.js': `const assert = require('node:assert');\nconst { pay7 } = require('../src/pay7.js');\ntest('bad input', () => {\n  ${check};\n});\n`,
});
const THROWS = version("throw new Error('Bad')", 'assert.throws(() => pay7(-1))');
const IGNORES = version('return 0', 'assert.equal(pay7(-1), 0)');

/** Goes by what it is given to judge by, and by the code. */
function critic({ prompt, read }) {
  const throws = read('src/pay7.js').includes('throw');
  const id = /name="corrections">[^<]*?- (COR\d+): Bad input must not throw/.exec(prompt)?.[1];
  const evidence = `It ${throws ? 'throws' : 'gives zero'}, at src/pay7.js:2.`;
  const criteria = id
    ? [
        { id: 'AC1', met: true, evidence },
        { id, met: !throws, evidence, changes: ['AC1', 'A1'] },
      ]
    : [{ id: 'AC1', met: throws, evidence }];
  return { ...TEN_OUT_OF_TEN, criteria };
}

test('a rejection outranks the specification for every judge, and the next stop begins with how it was met', async () => {
  const world = await createFactory({
    config: { devCritic: { enabled: true } },
    author: draftFor('PAY-7', {
      assumptions: [{ question: 'Which error?', default: 'Error', impact: 'low' }],
    }),
    // The second call leaves the work as it was, which the critic has passed before.
    writer: ({ number, write }) => write(number < 3 ? THROWS : IGNORES),
    critic,
  });
  await world.plan('PAY-7', { description: DESCRIPTION });
  const asked = world.calls().length;

  await world.say('PAY-7', `@agent reject ${IGNORE}`);

  const since = world.calls().slice(asked);
  expect(new Set(since.map(({ role }) => role.split(':')[0]))).toEqual(
    new Set(['writer', 'devCritic', 'critic', 'reviewer']),
  );
  for (const { prompt } of since) {
    expect(prompt).toMatch(/outranks the plan[^]*name="corrections">\n- COR1: Bad input must not throw/);
    expect(prompt).toMatch(/name="plan">\n\*\*Amended by a person[^<]*COR1: Bad input must not throw/);
  }
  expect(world.calls('writer')[2].prompt).toContain(`COR1 is not met (${IGNORE})`);
  const opening = /^\W*Corrections.*\s+.*COR1, from .*must not throw; ignore it" \W*Met:\W* It gives zero/;
  expect(world.lastSaid('PAY-7')).toMatch(opening);
  expect(world.lastSaid('PAY-7')).toMatch(
    /needs your approval[^]*AC1 \(as changed by COR1\)[^]*Which error.*as changed by COR1/,
  );

  await world.say('PAY-7', '@agent approve');
  expect(world.origin.show('PAY-100-api', 'src/pay7.js')).toContain('return 0');
  expect(world.forge.pullRequests[0].body.split(/## .*PAY-7.*\s+/)[1]).toMatch(opening);
});

test('in the staged flow, guidance and plain comments correct the approved plan, also after the state is lost', async () => {
  const world = await createWorld({
    planner: planFor('PAY-7', { assumptions: [{ question: 'Is it logged?', default: 'No', impact: 'low' }] }),
    writer: ({ number, write }) => write(number === 1 ? THROWS : IGNORES),
    critic,
  });
  await world.plan('PAY-7', { description: DESCRIPTION });
  await world.say('PAY-7', '@agent assume A1 No, as you say');
  expect(world.calls('planner')[1].prompt).toMatch(/A1\. Is it logged\?[^]*assume A1 No, as you say/);
  await world.say('PAY-7', '@agent approve');
  expect(world.forge.pullRequests[0].body).toContain('A1. Is it logged? Assumed: No');

  world.jira.comment('PAY-7', IGNORE);
  world.jira.comment('PAY-7', 'Thanks!');
  await world.say('PAY-7', '@agent assume A1 Yes, as a warning');

  expect(world.origin.show('PAY-100-api', 'src/pay7.js')).toContain('return 0');
  // This critic says nothing of the second, and silence is no pass.
  expect(world.lastSaid('PAY-7')).toMatch(
    /^\W*Corrections[^]*COR1.*Met:.*\s+.*COR2.*Is it logged.*Not confirmed[^]*pull request is updated/,
  );

  world.loseState();
  world.scripts.writer = ({ write }) => write(THROWS);
  await world.say('PAY-7', '@agent retry Name it well');

  expect(world.calls('writer').at(-1).prompt).toContain('A1. Is it logged? Decided: Yes, as a warning');
  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.lastSaid('PAY-7')).toMatch(/needs you[^]*COR1.*Not (met|checked)[^]*COR3.*Name it well/);
  expect(world.origin.show('PAY-100-api', 'src/pay7.js')).toContain('return 0');
});

test('an assumption that each role words anew counts once, and stays overruled', async () => {
  const high = (question, answer, id) => ({ id, question, default: answer, impact: 'high' });
  const world = await createFactory({
    router: routed('feature', { depth: 'standard' }),
    recon: reconFor('PAY-7', { assumptions: [high('What happens on bad input?', 'It throws')] }),
    clarifier: { assumptions: [high('How should bad inputs be handled?', 'Throw an error')] },
    author: draftFor('PAY-7', {
      assumptions: [high('Are invalid amounts an error?', 'Yes', 'A1'), high('Is it public?', 'Yes')],
    }),
    writer: ({ key, number, write }) => {
      write(honestFiles(key, number));
      return { assumptions: [high('Does a malformed value raise?', 'It throws', 'a1')] };
    },
  });
  const listed = () => world.lastSaid('PAY-7').match(/A\d\. .*/g);

  await world.plan('PAY-7');
  for (const role of ['clarifier', 'author', 'specGate', 'writer', 'critic'])
    expect(world.calls(role)[0].prompt).toContain('A1. What happens on bad input?');
  expect(listed()).toEqual([
    'A1. What happens on bad input? Assumed: It throws (high impact)',
    'A2. Is it public? Assumed: Yes (high impact)',
  ]);

  await world.say('PAY-7', '@agent assume A1 It is ignored');
  expect(listed()).toEqual([
    'A1. What happens on bad input? Assumed: It is ignored (high impact) (as changed by COR1)',
    'A2. Is it public? Assumed: Yes (high impact)',
  ]);
  expect(world.calls('critic')[1].prompt).toMatch(
    /COR1: What happens on bad input\? The answer is "It is ignored"/,
  );
});
