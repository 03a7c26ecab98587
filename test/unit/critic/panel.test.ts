import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { panelFor, runPanel } from '../../../src/gates/critic/panel.ts';
import { added, material, playbook, scripted } from './support.ts';

const HIGH_RISK = ['security', 'regressions', 'test-adequacy'];
const options = { highRisk: [], hasInterfaceCommand: false };
const names = (changes, more = {}) =>
  panelFor(changes, playbook, { ...options, ...more }).map(({ name }) => name);

test.each([
  ['src/index.ts', 'export function refund(amount: number) {}'],
  ['src/books.py', 'def by_author(authors, authority): return tokenize(secretary)'],
  ['src/lexer.ts', 'const token = tokens.next(); const key = cache.get("/");'],
  ['src/orders.py', 'def fetch(self): return self.cursor.fetch() or prefetch(requests)'],
  ['src/cart.ts', '// Unlike the password form, this needs no login.'],
  ['tests/test_login.py', 'requests.post("/login", password="x")'],
  ['README.md', 'Set your API key, then app.get("/x").'],
  ['yarn.lock', 'jsonwebtoken@9'],
  ['package.json', '  "version": "1.2.0",'],
  ['src/Button.tsx', '<button />'],
])('an ordinary change to %s calls nobody', (path, text) => {
  expect(names([added(path, text)])).toEqual([]);
});

test.each([
  ['src/auth/rules.py', 'x = 1', HIGH_RISK],
  ['src/user.ts', 'const ok = checkPassword(input);', HIGH_RISK],
  ['src/user.py', 'key = settings.STRIPE_API_KEY', HIGH_RISK],
  ['src/bot.js', 'const t = process.env.SLACK_TOKEN;', HIGH_RISK],
  ['src/pay.py', 'log(card_numbers)', HIGH_RISK],
  ['src/rates.ts', 'return await fetch(url);', HIGH_RISK],
  ['src/rates.py', 'r = requests.get(url)', HIGH_RISK],
  ['api/openapi.yaml', 'paths: {}', ['documentation']],
  ['src/config/schema.ts', 'retries: z.int()', ['documentation']],
  ['src/app.js', "router.post('/refunds', create);", ['documentation']],
  ['src/app.py', '@app.route("/refunds")', ['documentation']],
  ['src/main.py', 'parser.add_argument("--dry-run")', ['documentation']],
  ['package.json', '  "./testing": "./dist/testing.js",', ['documentation']],
])('%s with %s calls %j', (path, text, expected) => {
  expect(names([added(path, text)])).toEqual(expected);
});

test('removing a check is as risky as adding one', () => {
  const removed = [{ number: 3, text: 'if not user.is_admin: abort(403)' }];
  expect(names([added('src/orders.py', '', { removed })])).toEqual(HIGH_RISK);
});

test("a lane's high-risk globs see both ends of a rename", () => {
  expect(names([added('src/a.py', '', { oldPath: 'ledger/a.py' })], { highRisk: ['ledger/**'] })).toEqual(
    HIGH_RISK,
  );
});

test('the interface reviewer needs a lane command and a user-facing change', () => {
  expect(names([added('src/Button.tsx')], { hasInterfaceCommand: true })).toEqual(['interface']);
  expect(names([added('src/sum.ts')], { hasInterfaceCommand: true })).toEqual([]);
});

const panel = panelFor([added('src/auth.py')], playbook, options);

test('reviewers sit at once, and only a blocking finding withholds approval', async () => {
  let arrive;
  const allArrived = new Promise((resolve) => (arrive = resolve));
  const { ask, calls } = scripted(async ({ brief }) => {
    if (calls.length === panel.length) arrive();
    await allArrived;
    return {
      findings: [{ severity: brief.role === 'reviewer:security' ? 'blocking' : 'important', text: 'Hm.' }],
    };
  });
  expect((await runPanel(panel, material(), playbook, ask)).reviews).toMatchObject([
    { name: 'security', approved: false, findings: [{ source: 'reviewer:security' }] },
    { name: 'regressions', approved: true },
    { name: 'test-adequacy', approved: true },
  ]);
});

test('no reviewer approves by echoing its prompt', async () => {
  const { ask, calls } = scripted(({ prompt }) => prompt);
  const { reason } = await runPanel(playbook.reviewers, material(), playbook, ask);
  expect(reason.split('\n')).toHaveLength(8);
  expect(calls).toHaveLength(24);
});

test('an outage is thrown only once the other reviewers are done', async () => {
  const done = [];
  const { ask } = scripted(async ({ brief }) => {
    if (brief.name === 'security') throw new Error('Outage');
    await setImmediate();
    done.push(brief.name);
    return { findings: [] };
  });
  await expect(runPanel(panel, material(), playbook, ask)).rejects.toThrow('Outage');
  expect(done).toHaveLength(2);
});
