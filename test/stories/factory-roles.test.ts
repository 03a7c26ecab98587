import { expect, test } from 'vitest';
import { FACTORY_ROLES, reconFor, routed, strategyIn } from '../support/world/factory.ts';
import { createWorld, DESCRIPTION, honestFiles } from '../support/world/index.ts';

const createFactory = ({ config = {}, ...scripts } = {}) =>
  createWorld({ ...FACTORY_ROLES, ...scripts, config: { flow: 'factory', ...config } });
const callsFor = (world, ticket, role) => world.calls(role).filter(({ key }) => key === ticket);
const panelOf = (world, ticket) =>
  callsFor(world, ticket)
    .flatMap(({ role }) => role.match(/(?<=^reviewer:).*/) ?? [])
    .toSorted((a, b) => a.localeCompare(b));
const commented = ({ read }) => ({ 'src/total.js': `// In cents.\n${read('src/total.js')}` });

async function withKnowledge(world) {
  const kb = (...args) => world.cli('kb', ...args, '--repo', world.origin.checkout);
  await kb('init');
  return kb;
}

test('a chore takes 6 model calls, a feature 10 and a hotfix 11, also where a new export seats the documentation reviewer', async () => {
  const FLOWS = { 'PAY-1': 'chore', 'PAY-2': 'feature', 'PAY-3': 'hotfix' };
  const world = await createFactory({
    router: ({ key }) => routed(FLOWS[key], { depth: 'standard', surfaces: [] }),
    recon: ({ key }) =>
      key === 'PAY-1'
        ? {
            seam: 'Above it.',
            files: ['src/total.js'],
            reuse: ['sum, in src/sum.js'],
            harness: 'run-tests.js finds them.',
            blastRadius: ['src/report.js'],
          }
        : reconFor(key),
    writer: (call) => call.write(call.key === 'PAY-1' ? commented(call) : honestFiles(call.key, call.number)),
  });
  const keys = Object.keys(FLOWS);
  for (const key of keys) world.file(key, { epic: undefined });
  await world.settle();
  for (const key of keys) world.jira.comment(key, '@agent approve');
  await world.settle();

  for (const key of keys) expect(world.lastSaid(key)).toContain('ready for your review');
  expect(keys.map((key) => callsFor(world, key).length)).toEqual([6, 10, 11]);
  expect(keys.map((key) => panelOf(world, key))).toEqual([
    ['code', 'tests'],
    ['code', 'documentation', 'tests'],
    ['code', 'documentation', 'tests'],
  ]);
  expect(callsFor(world, 'PAY-2', 'reviewer:documentation')[0].prompt).toMatch(
    /relies on the documentation[^]*acceptance reviewer too[^]*gets what they asked for/,
  );
  expect(callsFor(world, 'PAY-1', 'writer')[0].prompt).toMatch(
    /Above it[^]*sum, in src\/sum.js[^]*run-tests.js finds them[^]*src\/report.js/,
  );

  const told = [
    ...world.calls().map(({ prompt }) => prompt),
    ...world.forge.pullRequests.map(({ body }) => body),
    ...keys.flatMap((key) => [...world.said(key), world.attachment(key, `${key}-plan-v1.md`)]),
  ];
  expect(told.join('\n')).not.toMatch(/approved plan|plan was approved|by approving/i);
});

test('the stop and the pull request show the route, what was cut and why, and what a reviewer still found', async () => {
  const world = await createFactory({
    router: routed('feature', { severity: 'high', surfaces: ['Auth'] }),
    recon: reconFor('PAY-7', { blastRadius: ['api/openapi.yaml', 'src/report.js'] }),
    specGate: ({ prompt }) =>
      prompt.includes('AC2:') ? { verdict: 'NO-GO', blockers: ['No ledger.'] } : { verdict: 'GO' },
    arbiter: { decision: 'narrow', reason: 'The ledger has no API yet.', drop: ['AC2'] },
    'reviewer:code': {
      findings: [{ severity: 'important', file: 'src/pay7.js', line: 2, text: 'NaN passes.' }],
    },
  });

  await world.plan('PAY-7', { description: `${DESCRIPTION}\n- The ledger is told` });
  const stop = world.lastSaid('PAY-7');
  await world.say('PAY-7', '@agent approve');

  for (const text of [stop, world.forge.pullRequests[0].body]) {
    expect(text).toMatch(/gives a boolean[^]*Criterion.*Tests[^]*AC1: A negative amount is rejected/);
    expect(text).toMatch(/AC2 was cut from the scope: The ledger is told\s+.*The ledger has no API yet/);
    expect(text).toMatch(/Routed as a feature\W+of high severity, at lite depth/);
    expect(text).toMatch(/Findings that remain[^]*src\/pay7.js:2.*NaN passes[^]*PAY-7-plan-v1.md[^]*Cost/i);
  }
  const seatedFor = (role) =>
    /You sit because[^]*name="blast radius">\n([^<]*)/.exec(world.calls(role)[0].prompt)?.[1];
  expect(seatedFor('reviewer:documentation')).toBe('- api/openapi.yaml\n');
  expect(seatedFor('reviewer:code')).toBeUndefined();
  expect(panelOf(world, 'PAY-7')).toContain('security');
});

test("a hotfix keeps its winner's answer, tells of its race, and leaves a retrospective for the next ticket", async () => {
  const world = await createFactory({
    router: ({ key }) => routed(key === 'PAY-7' ? 'hotfix' : 'chore', { severity: 'critical' }),
    recon: { seam: 'Above it.', files: ['src/total.js'] },
    hotfixArbiter: ({ prompt }) => ({
      winner: /name="fix (\w)">(?:(?!<\/data)[^])*In cents/.exec(prompt)[1],
      reason: 'It alone reaches the total.',
    }),
    retrospective: [
      FACTORY_ROLES.retrospective,
      { ...FACTORY_ROLES.retrospective, requirements: ['Zero is fine.'] },
    ],
  });
  const kb = await withKnowledge(world);
  const add = async (...args) => (await kb('add', ...args)).stdout.trim();
  const sums = await add('constraint', 'An empty basket sums to zero.', '--anchor', 'src/total.js');
  const why = ['--rationale', 'Auditors ask.', '--enforced-by', 'review', '--applies', 'src/**'];
  await add('standard', 'Every module is listed in NOTES.', '--anchor', 'run-tests.js', ...why);
  world.origin.push('main', {}, 'Start the knowledge base');
  world.scripts.writer = (call) => {
    if (call.key === 'PAY-8') return (call.write(commented(call)), { holds: [sums] });
    if (call.number > 3) return 'It is so already.';
    const strategy = strategyIn(call.prompt);
    if (strategy === 'smallest') return { blocked: 'No small patch will do.' };
    call.write({ ...honestFiles(call.key), ...(strategy === 'cause' && commented(call)) });
    return strategy === 'cause' ? { holds: [sums], needsFiles: ['src/total.js'] } : null;
  };

  await world.plan('PAY-7');
  expect(world.calls('triage')[0].prompt).toMatch(/listed in NOTES[^]*Applies to: src\/\*\*/);
  expect(world.calls('writer')).toHaveLength(3);
  expect(world.lastSaid('PAY-7')).toContain('A refund is positive.');

  await world.say('PAY-7', '@agent reject Zero is fine');
  const stop = world.lastSaid('PAY-7');
  await world.say('PAY-7', '@agent approve');
  for (const text of [stop, world.forge.pullRequests[0].body]) {
    expect(text).toMatch(/The cause:\W+The sign is never checked[^]*of critical severity/);
    expect(text).toMatch(
      /smallest patch: disqualified. No small patch will do[^]*root cause.*won[^]*whole class.*not chosen[^]*alone reaches the total/,
    );
    expect(text).toMatch(
      /Negative refunds charged customers[^]*Zero is fine\.[^]*added `src\/total.js` to its scope/,
    );
    expect(text).toContain(`${sums} still holds`);
    expect(text).not.toContain('A refund is positive.');
  }
  expect(stop).not.toMatch(/Read:.*retrospective/);

  world.forge.merge(1);
  await world.plan('PAY-8', { summary: 'Comment the sum', epic: undefined });
  expect(world.jira.status('PAY-7')).toBe('Done');
  expect(world.calls('recon')[0].prompt).toContain('listed in NOTES');
  for (const role of ['recon', 'writer', 'critic'])
    expect(callsFor(world, 'PAY-8', role)).toMatchObject([
      { prompt: expect.stringMatching(/kb:INC-\w+ \(retrospective\)[^]*Negative refunds charged customers/) },
    ]);
  expect(world.lastSaid('PAY-8')).toContain('needs your approval');
});

test('a winner that waits for a file is given it, and finishes without repeating what holds', async () => {
  const world = await createFactory({ router: routed('hotfix') });
  const kb = await withKnowledge(world);
  const { stdout } = await kb(
    'add',
    'constraint',
    'An empty basket sums to zero.',
    '--anchor',
    'src/total.js',
  );
  world.origin.push('main', {}, 'Start the knowledge base');
  world.scripts.writer = (call) => {
    if (call.number > 3) return call.write(commented(call));
    if (strategyIn(call.prompt) !== 'cause') return { needsFiles: ['src/other.js'] };
    call.write(honestFiles(call.key));
    return { holds: [stdout.trim()], needsFiles: ['src/total.js'] };
  };

  await world.plan('PAY-7');

  expect(world.calls('writer')).toHaveLength(4);
  expect(world.calls('writer')[3].prompt).toMatch(/attempt 1 of[^]*name="files">[^<]*src\/total.js/);
  expect(world.lastSaid('PAY-7')).toMatch(/needs your approval[^]*Its writer asked for `src\/other.js`/);
});

test('the writer is shown the rubric, the checklists and the rules that it will be judged by', async () => {
  const world = await createFactory({
    config: { devCritic: { enabled: true } },
    files: { 'rules/money.md': 'Amounts must be whole cents.\n' },
  });

  await world.plan('PAY-7');

  const [{ prompt }] = world.calls('writer');
  const checklist = /go through the checklist[^]*?(## [^]*?)\n\nThe repository's own/.exec(
    world.calls('devCritic')[0].prompt,
  );
  const focus = /# What you look for\s+([^]*?)\s+Others cover/.exec(world.calls('reviewer:tests')[0].prompt);
  const fullMarks = /- 4 = (.*)/.exec(world.calls('critic')[0].prompt);
  for (const rule of [checklist[1], focus[1], fullMarks[1], 'whole cents']) expect(prompt).toContain(rule);
});
