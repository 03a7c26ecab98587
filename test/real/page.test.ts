import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { findProgram } from '../../src/adapters/process/paths.ts';
import { openSqliteStore } from '../../src/adapters/store/sqlite.ts';
import { DAY_MS } from '../../src/run/spend.ts';
import { FACTORY_ROLES } from '../support/world/factory.ts';
import { createWorld, DESCRIPTION, planFor, rejecting, until } from '../support/world/index.ts';

/** Set it to a folder to keep a screenshot of every view. */
const SCREENSHOTS = process.env.LANEKEEPER_SCREENSHOTS;
const SIZES = { desktop: { width: 1200, height: 800 }, phone: { width: 360, height: 740 } };

/** Speaks Claude Code's stream around the scripted answer, so that there is output to watch and a cost. */
const STREAMING_AGENT = `
import { spawnSync } from 'node:child_process';
const print = (event) => console.log(JSON.stringify(event));
const say = (id, block) => print({ type: 'assistant', message: { id, content: [block] } });
say('1', { type: 'text', text: 'I will read the code that the ticket names.' });
say('2', { type: 'tool_use', name: 'Read', input: { file_path: 'src/refund.js' } });
say('3', { type: 'tool_use', name: 'Bash', input: { command: 'node run-tests.js' } });
const result = spawnSync(process.execPath, process.argv.slice(2, 4), { stdio: ['inherit', 'pipe'] }).stdout.toString();
const usage = { input_tokens: 9000, output_tokens: 700 };
const structured_output = result.startsWith('{') ? JSON.parse(result) : undefined;
print({ type: 'result', subtype: 'success', is_error: false, result, structured_output, total_cost_usd: 0.42, usage });
`;

let browser;
beforeAll(async () => {
  const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
    .map((name) => findProgram(name, process.env, '/'))
    .find(Boolean);
  if (!executablePath) throw new Error('These tests need Chromium on PATH: apt-get install chromium.');
  browser = await chromium.launch({ executablePath, chromiumSandbox: process.getuid() !== 0 });
});
afterAll(() => browser?.close());

async function localWorld({ config, ...scripts } = {}) {
  const world = await createWorld(scripts);
  const agent = join(world.dir, 'agent.mjs');
  writeFileSync(agent, STREAMING_AGENT);
  const [node, ...relay] = world.agent.command;
  world.configure({
    tracker: { kind: 'local' },
    http: { port: 0 },
    pollInterval: '200ms',
    agents: { writer: { kind: 'claude', command: [node, agent, ...relay] } },
    ...config,
  });
  return {
    ...world,
    submit: (key, summary, labels = 'api') =>
      world.start(['submit', '-'], {
        input: `---\nkey: ${key}\nlabels: [${labels}]\n---\n# ${summary}\n\n${DESCRIPTION}`,
      }).ended,
    async listen() {
      const daemon = world.spawnBuilt(['run']);
      const url = await until(() => /"url":"(http:[^"]+)"/.exec(daemon.output.stderr)?.[1]);
      return { ...daemon, url, link: () => until(() => /"link":"([^"]+)"/.exec(daemon.output.stderr)?.[1]) };
    },
  };
}

/** A page on which a script error, a refusal by the content policy, a dialog or an outside request fails the test. */
async function open(url, options = {}) {
  const page = await browser.newPage({ viewport: SIZES.desktop, locale: 'en-GB', ...options });
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('dialog', (dialog) => problems.push(dialog.message()));
  page.on('console', (message) => /Content.Security/.test(message.text()) && problems.push(message.text()));
  page.on(
    'request',
    (request) => new URL(request.url()).host !== new URL(url).host && problems.push(request.url()),
  );
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  page.setDefaultTimeout(60_000);
  await page.goto(url);
  return page;
}

async function lookAt(page, name) {
  for (const [size, viewport] of Object.entries(SIZES)) {
    await page.setViewportSize(viewport);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), `${name} on a ${size}`).toBe(
      viewport.width,
    );
    for (const colorScheme of SCREENSHOTS ? ['light', 'dark'] : []) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({
        path: join(SCREENSHOTS, `${name}-${size}-${colorScheme}.png`),
        fullPage: true,
      });
    }
  }
}

const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

test('a ticket is filed, refined and approved by keyboard, and a refresh disturbs nobody', async () => {
  const hostile = '<img src=x onerror=alert(1)><script>alert(2)</script> [click](javascript:alert(3))';
  let finishWriting;
  const world = await localWorld({
    planner: ({ key, number }) => planFor(key, { approach: `**Draft ${number}.** ${hostile}` }),
    writer: (call) => new Promise((resolve) => (finishWriting = () => resolve(call.honestly()))),
  });
  const daemon = await world.listen();
  const page = await open(await daemon.link());
  await lookAt(page, 'empty');

  await page.getByRole('link', { name: 'New ticket' }).press('Enter');
  await page.getByLabel('Summary').fill(`Refunds ${hostile}`);
  await page.getByLabel('Description').fill(DESCRIPTION);
  await page.getByLabel('Labels').fill('api');
  await lookAt(page, 'form');
  await page.getByLabel('Labels').press('Enter');
  await page.getByRole('link', { name: 'See the queue' }).press('Enter');
  await page.locator('#needs a', { hasText: hostile }).press('Enter');
  await shows(page, '#plans strong', 'Draft 1.');
  expect(await page.locator('main img, main script, main a[href^=javascript]').count()).toBe(0);

  await page.getByLabel('Comment', { exact: true }).fill('Mind the zero.');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await shows(page, 'button', 'Approve plan v2');
  await lookAt(page, 'plan');
  await page.getByRole('button', { name: 'Approve plan v2' }).press('Enter');
  await shows(page, '#agents pre', 'Read src/refund.js');

  await page.locator('#description summary').press('Enter');
  await page.locator('#comment').pressSequentially('Half a thought');
  await page.keyboard.press('ArrowLeft');
  await page.evaluate(() => scrollTo(0, 150));
  await until(() => finishWriting);
  finishWriting();
  await shows(page, '#reviews', 'pass 10/10');
  await shows(page, '#note', 'Checks are pending');
  expect(
    await page.evaluate(() => {
      const { id, value, selectionStart } = document.activeElement;
      return [id, value, selectionStart, document.getElementById('description').open, scrollY > 0];
    }),
  ).toEqual(['comment', 'Half a thought', 13, true, true]);

  daemon.child.kill();
  expect((await daemon.ended).code).toBe(0);
  await page.locator('#stale').waitFor();
});

test('a browser gives the token as its password, and the page stays live', async () => {
  const password = 'correct-horse-battery-staple';
  const world = await localWorld({ config: { http: { port: 0, token: password } } });
  const page = await open((await world.listen()).url, { httpCredentials: { username: 'dana', password } });

  await page.getByRole('button', { name: 'Pause' }).click();
  await shows(page, '#paused', 'Paused.');
  await world.submit('PAY-1', 'Round totals');
  await page.locator('#queue a').focus();
  await world.cli('resume');

  await shows(page, '#needs', 'waits for approval');
  expect(await page.locator('#needs a:focus').count()).toBe(1);
});

test('every view of a busy daemon with a thousand finished runs fits a desktop and a phone', async () => {
  const hangs = (call) => call.killed;
  const world = await localWorld({
    ...FACTORY_ROLES,
    config: { concurrency: 2, factory: { label: 'factory' } },
    writer: (call) => (call.key === 'PAY-5' ? hangs(call) : call.honestly()),
    critic(call) {
      if (call.key === 'PAY-6') return hangs(call);
      const rejects = call.key === 'PAY-2' || (call.key === 'PAY-1' && call.number === 1);
      const fault = ['A refund of `0` is accepted.', 'The sign is lost.', 'Cents are rounded twice.'][
        call.number - 1
      ];
      return rejects ? rejecting(fault) : call.honestly();
    },
  });
  await world.submit('PAY-1', 'Reject negative refunds');
  await world.submit('PAY-2', 'Split a payment into instalments');
  await world.submit('PAY-3', 'Show the currency on receipts', 'api, factory');
  await world.submit('PAY-5', 'Retry a declined card once');
  await world.submit('PAY-6', 'Expire unused gift cards');
  await world.settle();
  for (const key of ['PAY-1', 'PAY-2']) await world.cli('approve', key);
  await world.settle();
  world.forge.merge(1);
  await world.settle();
  await addHistory(world, 1000);
  for (const key of ['PAY-5', 'PAY-6']) await world.cli('approve', key);
  await world.submit('PAY-7', 'Export refunds as CSV');

  const { url } = await world.listen();
  const page = await open(url);
  await shows(page, '#working .agent:has-text("critic") pre', 'Bash node run-tests.js');
  await shows(page, '#queue', 'Every slot is taken.');
  await shows(page, '#trends', /median of 100\d/);
  await lookAt(page, 'overview');

  for (const [key, name, selector, text] of [
    ['PAY-1', 'merged', '#diff .added', 'exports.pay1'],
    ['PAY-2', 'escalated', '#reviews .short', '2/4'],
    ['PAY-3', 'factory', '#flow .here', 'present'],
    ['PAY-5', 'working', '#flow .here', 'implement'],
    ['PAY-7', 'unread', '#note', 'Not picked up yet'],
    ['PAY-0', 'missing', 'h1', 'Not found'],
  ]) {
    await page.goto(new URL(`/tickets/${key}`, url).href);
    await shows(page, selector, text);
    await lookAt(page, name);
  }

  const timings = [];
  for (let round = 0; round < 21; round++) {
    const startedAt = performance.now();
    await (await fetch(url)).text();
    timings.push(Math.round(performance.now() - startedAt));
  }
  console.info(`The overview takes ${timings.toSorted((a, b) => a - b).join(' ')} ms.`);
});

/** Copies of two real runs, spread over the last days. */
async function addHistory(world, count) {
  const store = await openSqliteStore(world.stateDir);
  const merged = await store.runByKey('PAY-1');
  const stories = await Promise.all(['PAY-1', 'PAY-2', 'PAY-3'].map((id) => store.events(id)));
  for (let number = 0; number < count; number++) {
    const id = `OLD-${number}`;
    const earlierMs = (1 + Math.floor(Math.sqrt(number * 37) % 13)) * DAY_MS;
    const events = stories[number % 17 === 0 ? 1 : number % 4 === 0 ? 0 : 2];
    await store.commit(await store.claim(id), {
      run: { ...merged, id, key: id, keys: [id], spend: { ...merged.spend, usd: 1 + (number % 7) / 3 } },
      events: events.map((event) => ({ ...event, at: event.at - earlierMs })),
    });
  }
  await store.close();
}
