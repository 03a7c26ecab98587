import { expect, test } from 'vitest';
import { createWorld, exits, honestFiles, rejecting, TEN_OUT_OF_TEN } from '../support/world/index.ts';

test('findings go back to the writer, and the critic sees the whole change and its last review without scores', async () => {
  const world = await createWorld({
    critic: [{ ...rejecting('Zero slips through, so correctness is **2/4**.'), total: 10, verdict: 'pass' }],
    writer: [undefined, ({ key, write }) => write({ 'src/pay7.js': honestFiles(key, 2)['src/pay7.js'] })],
  });

  await world.build('PAY-7');

  expect(world.roles()).toEqual(['planner', 'writer', 'critic', 'writer', 'critic']);
  expect(world.calls('writer')[1].prompt).toContain('Zero slips through');
  const { prompt } = world.calls('critic')[1];
  expect(prompt).toContain('Zero slips through');
  expect(prompt).not.toContain('2/4');
  expect(prompt).toContain("+test('pay7 rejects");
  expect(world.attachment('PAY-7', 'PAY-7-review-1.md')).toContain('src/refund.js:2');
  expect(world.attached('PAY-7')).toEqual(['PAY-7-plan-v1.md', 'PAY-7-review-1.md', 'PAY-7-review-2.md']);
  expect(world.jira.status('PAY-7')).toBe('Code Review');
});

test('three rejections escalate for good, until a person fixes the code and asks for a review', async () => {
  const world = await createWorld({ critic: ['fail', 'fail', 'fail'] });

  await world.build('PAY-7');
  await world.settle();
  world.loseState();
  await world.settle();

  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.calls('writer')).toHaveLength(3);
  expect(world.forge.pullRequests).toEqual([]);
  expect(world.origin.branches()).toEqual(['lanekeeper/PAY-7', 'main']);
  expect(world.lastSaid('PAY-7')).toMatch(
    /`@critic`.*`@agent retry.*`@agent override REASON`[^]*Fault number 3[^]*review-1[^]*review-2[^]*review-3/,
  );

  await world.say('PAY-7', 'This is @critical. Do not write `@critic` yet.');
  expect(world.calls('critic')).toHaveLength(3);

  const fix = world.origin.push(
    'lanekeeper/PAY-7',
    { 'src/pay7.js': 'exports.pay7 = (cents) => cents >= 1;\n' },
    'Fix it by hand',
  );
  await world.say('PAY-7', 'Fixed (@critic)');

  expect(world.calls('writer')).toHaveLength(3);
  expect(world.calls('critic')[3].prompt).toContain('cents >= 1');
  expect(world.calls('critic')[3].prompt).not.toContain('Fault number');
  expect(world.attachment('PAY-7', 'PAY-7-review-1_r2.md')).toContain('Fix it by hand');
  expect(world.origin.tip('PAY-100-api')).toBe(fix);
  expect(world.forge.pullRequests[0].body).toMatch(/Round 1, critic: \*\*fail[^]*Round 2, critic: \*\*pass/);
});

test("a retry brings fresh attempts and guidance, and keeps a person's commit", async () => {
  const world = await createWorld({ config: { limits: { attempts: 1 } }, critic: ['fail'] });
  await world.build('PAY-7');
  const theirs = world.origin.push(
    'lanekeeper/PAY-7',
    { 'src/limits.js': 'exports.MINIMUM = 1;\n' },
    'Add the limit',
  );

  await world.say('PAY-7', '@agent retry use the new MINIMUM');

  expect(world.calls('writer')[1].prompt).toMatch(/use the new MINIMUM/);
  expect(world.calls('writer')[1].prompt).toMatch(/Fault number 1/);
  expect(world.calls('critic')[1].prompt).toContain('+exports.MINIMUM');
  expect(world.origin.git('rev-list', 'PAY-100-api')).toContain(theirs);
});

test('an override needs an approver and a reason, covers one commit, and is shown on the pull request', async () => {
  const lead = { id: 'lead', name: 'Lee Lead' };
  const world = await createWorld({
    config: { limits: { attempts: 1 }, tracker: { approvers: ['lead'] } },
    critic: 'fail',
  });
  await world.plan('PAY-7');
  await world.say('PAY-7', '@agent approve', lead);

  await world.say('PAY-7', '@agent override because I say so');
  expect(world.lastSaid('PAY-7')).toContain('not an approver');
  await world.say('PAY-7', '@agent override', lead);
  expect(world.lastSaid('PAY-7')).toContain('needs a reason');

  world.jira.comment('PAY-7', '@agent override the critic is wrong', lead);
  world.origin.push(
    'lanekeeper/PAY-7',
    { 'src/pay7.js': 'exports.pay7 = () => false;\n' },
    'Slip something in',
  );
  await world.settle();
  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.forge.pullRequests).toEqual([]);

  await world.say('PAY-7', '@agent override agreed with <b>finance</b>', lead);
  expect(world.roles()).toEqual(['planner', 'writer', 'critic', 'critic']);
  expect(world.forge.pullRequests[0].body).toMatch(
    /Lee Lead waived the findings on \w+: agreed with &lt;b>finance/,
  );
  expect(world.forge.gate(world.origin.tip('PAY-100-api'))).toBe('success');
});

test('`@critic only`, and `@critic` from someone who may not grant retries, grade once and write no code', async () => {
  const lead = { id: 'lead', name: 'Lee Lead' };
  const world = await createWorld({
    config: { limits: { attempts: 1 }, tracker: { approvers: ['lead'] } },
    critic: ['fail', 'fail', 'pass'],
  });
  await world.plan('PAY-7');
  await world.say('PAY-7', '@agent approve', lead);

  await world.say('PAY-7', '@critic only', lead);
  await world.say('PAY-7', '@critic');

  expect(world.roles()).toEqual(['planner', 'writer', 'critic', 'critic', 'critic']);
  expect(world.attached('PAY-7').slice(1)).toEqual([
    'PAY-7-review-1.md',
    'PAY-7-review-1_r2.md',
    'PAY-7-review-1_r3.md',
  ]);
  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.forge.pullRequests).toEqual([]);
});

test("people's own tickets are graded on request, on their own commits alone, and never moved", async () => {
  const world = await createWorld({ files: { 'src/shared.js': '// rules\n' } });
  const commit = (files, subject) => world.origin.push('PAY-100-api', files, subject);
  commit({ 'src/shared.js': '// rules\nconst one = 1;\n' }, 'PAY-1: add a rule');
  commit({ 'src/shared.js': '// rules\nconst one = 1;\nconst twelve = 12;\n' }, 'Follow up PAY-1 (PAY-12)');
  commit({ 'src/repay.js': 'const repay = 1;\n' }, 'Repay (REPAY-1)');
  commit({ 'src/shared.js': '// rules, in UTF-8\nconst one = 1;\nconst twelve = 12;\n' }, 'Mention UTF-8');
  commit({ 'src/elsewhere.js': 'const elsewhere = 1;\n' }, 'Tidy up');
  for (const key of ['PAY-1', 'PAY-2', 'PAY-3']) world.file(key, { status: 'In Development' });
  world.jira.comment('PAY-1', '@critic');
  world.jira.comment('PAY-2', '@critic');
  world.jira.comment('PAY-3', '@critic', undefined, { at: Date.now() - 25 * 3_600_000 });

  await world.settle();

  expect(world.calls().map(({ role, key }) => `${role} ${key}`)).toEqual(['critic PAY-1']);
  expect(world.calls()[0].prompt.match(/\d+ \+.*(?<!@@)$/gm)).toEqual([
    '2 +const one = 1;',
    '1 +// rules, in UTF-8',
  ]);
  expect(world.attachment('PAY-1', 'PAY-1-review-1.md')).toContain('Mention UTF-8');
  expect(world.lastSaid('PAY-2')).toContain('No commit of PAY-2 was found');
  expect(world.said('PAY-3')).toEqual([]);
  expect(['PAY-1', 'PAY-2'].flatMap(world.jira.moves)).toEqual([]);
});

test('a broken critic is no verdict: it is asked twice more, costs no attempt, and never passes', async () => {
  const twoAnswers = `${JSON.stringify(rejecting('Wrong.'))}\n${JSON.stringify(TEN_OUT_OF_TEN)}`;
  const tampers = ({ write }) => (write({ 'src/pay7.js': 'exports.pay7 = () => false;\n' }), TEN_OUT_OF_TEN);
  const world = await createWorld({
    critic: ['', exits(1, 'API error'), 'I will look at it later.', twoAnswers, tampers, 'pass'],
  });

  await world.build('PAY-7');
  expect(world.roles()).toEqual(['planner', 'writer', 'critic', 'critic', 'critic']);
  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.attached('PAY-7')).toEqual(['PAY-7-plan-v1.md']);

  await world.say('PAY-7', '@critic');
  expect(world.calls('critic')).toHaveLength(6);
  expect(world.calls('writer')).toHaveLength(1);
  expect(world.origin.show('PAY-100-api', 'src/pay7.js')).toContain('amount > 0');
});

test('a critic that asks for a person gets one, with no further attempt', async () => {
  const world = await createWorld({
    critic: { ...TEN_OUT_OF_TEN, escalate: 'The criteria contradict each other.' },
  });

  await world.build('PAY-7');

  expect(world.roles()).toEqual(['planner', 'writer', 'critic']);
  expect(world.jira.status('PAY-7')).toBe('Escalated');
  expect(world.lastSaid('PAY-7')).toContain('The criteria contradict each other.');
});
