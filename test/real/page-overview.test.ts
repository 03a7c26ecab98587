import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openSqliteStore } from '../../src/adapters/store/sqlite.ts';
import { changed } from '../../src/run/run.ts';
import { DAY_MS } from '../../src/run/spend.ts';
import {
  listen,
  localWorld,
  lookAt,
  press,
  shows,
  SIZES,
  textsOf,
  useChromium,
  visit,
} from '../support/browser.ts';
import { exits, planFor, rejecting, until } from '../support/world/index.ts';

const open = useChromium();
const SUMMARIES = [
  'Round totals to the cent',
  'Show the café’s name on receipts',
  'Expire unused gift cards',
  'Retry a declined card once, and tell the customer why the first attempt failed',
];

/** Copies of real runs, each four hours older than the last. */
async function addCopies(world, key, numbers) {
  const store = await openSqliteStore(world.stateDir);
  const [run, events] = [await store.runByKey(key), await store.events(key)];
  for (const number of numbers) {
    const [id, earlierMs] = [`OLD-${number}`, (number * DAY_MS) / 6];
    const copy = changed(run, { planning: { lane: number % 3 === 0 ? 'ui' : 'api' } });
    await store.commit(await store.claim(id), {
      run: {
        ...copy,
        id,
        key: id,
        keys: [id],
        summary: SUMMARIES[number % 4],
        createdAt: run.createdAt - earlierMs,
      },
      events: events.map((event) => ({ ...event, at: event.at - earlierMs })),
    });
  }
  await store.close();
}

test('with 60 tickets, the overview says what needs a person and the list finds the rest', async () => {
  const hangs = ({ killed }) => killed;
  const usage = { inputTokens: 100, outputTokens: 10, usd: 0.25 };
  const world = await localWorld({
    config: { concurrency: 2, limits: { attempts: 1 }, lanes: { ui: {} } },
    planner: ({ key }) => ({ ...planFor(key), usage }),
    writer: (call) => (['PAY-5', 'PAY-6'].includes(call.key) ? hangs(call) : call.honestly()),
    critic: (call) => (call.key === 'PAY-2' ? rejecting('A refund of `0` is accepted.') : call.honestly()),
  });
  await world.submit('PAY-1', 'Reject negative refunds');
  await world.submit('PAY-2', 'Split a payment into instalments');
  await world.settle();
  await world.cli('approve', 'PAY-1');
  await world.cli('approve', 'PAY-2');
  await world.settle();
  world.forge.merge(1);
  const planned = ['PAY-3', 'PAY-4', 'PAY-5', 'PAY-6'];
  for (const [index, key] of planned.entries()) {
    await world.submit(key, SUMMARIES[index]);
    await world.settle();
  }
  await addCopies(
    world,
    'PAY-1',
    Array.from({ length: 45 }, (_, index) => index + 1),
  );
  for (const key of ['PAY-5', 'PAY-6']) await world.cli('approve', key);
  const daemon = await listen(world);
  await until(() => world.calls('writer').length === 4);
  for (let number = 7; number <= 15; number++)
    await world.submit(`PAY-${number}`, `Export report ${number} as CSV`);
  const page = await open(await daemon.link());

  await shows(page, '#queue .count', '9');
  expect(await textsOf(page, '#needs a strong')).toEqual(['PAY-2', 'PAY-3', 'PAY-4']);
  await shows(page, '#needs li', /PAY-2[^]*waiting (under 1|\d+) min[^]*at least \$0.25/);
  await shows(page, '#queue', 'Every slot is taken.');
  await shows(page, '#workers', '2 of 2 slots in use');
  await shows(page, '#spend .figure', 'at least $1.50');
  await lookAt(page, 'overview');
  await page.getByLabel('Search tickets').fill('CAFE receipts');
  await world.cli('cancel', 'PAY-15');
  await shows(page, '#queue .count', '8');
  await page.setViewportSize(SIZES.phone);
  expect((await page.locator('#pause').boundingBox()).y).toBeLessThan(100);

  await page.keyboard.press('Enter');
  await shows(page, '#found', '13 tickets');
  await page.getByLabel('Filter by lane').selectOption('ui');
  await page.getByLabel('Filter by state').selectOption('Finished');
  await press(page, 'Search');
  await shows(page, '#found', /^4 tickets/);
  expect(await textsOf(page, '.tickets a strong')).toEqual(['OLD-9', 'OLD-21', 'OLD-33', 'OLD-45']);

  await page.getByRole('link', { name: 'All tickets' }).click();
  await shows(page, '#found', '60 tickets');
  await lookAt(page, 'list');
  for (const number of [2, 3]) {
    await page.getByRole('link', { name: 'Next' }).click();
    await shows(page, 'nav', `Page ${number} of 3`);
  }
  expect(await page.locator('.tickets li').count()).toBe(10);
  await page.getByRole('link', { name: 'OLD-45' }).click();
  await shows(page, '#note', 'Finished.');

  for (const [path, name, selector, text] of [
    ['/tickets?q=%22%3E%3Cb%3E&page=x&state=x', 'no-match', '.empty', 'No ticket matches'],
    ['/tickets/PAY-5', 'working', '.progress [aria-current]', /Code\s+in progress/],
    ['/tickets/PAY-1', 'merged-of-60', '#diff .added', 'exports.pay1'],
    ['/tickets/PAY-2', 'stopped-of-60', '#buttons', 'Override'],
    ['/tickets/PAY-3', 'plan-of-60', 'button', 'Approve plan v1'],
    ['/tickets/PAY-3/edit', 'edit-of-60', 'h1', 'Edit PAY-3'],
    ['/tickets/PAY-7', 'queued-of-60', '#note', 'Not picked up yet'],
    ['/submit', 'form-of-60', 'h1', 'New ticket'],
    ['/tickets/PAY-0', 'missing', 'h1', 'Not found'],
  ]) {
    await visit(page, path);
    await shows(page, selector, text);
    await lookAt(page, name);
  }
});

test("banners tell of an agent's outage, the day's ceiling, a rejected config and a changed token", async () => {
  const password = 'correct-horse-battery-staple';
  const config = { http: { port: 0, token: password }, limits: { dayUsd: 1 } };
  const world = await localWorld({ config, planner: () => exits(75, 'Overloaded') });
  const page = await open((await listen(world)).url, { httpCredentials: { username: 'dana', password } });

  await world.submit('PAY-1', 'Round totals');
  await shows(page, '#outage', 'An agent is unavailable.');
  await page.locator('#link-PAY-1').focus();
  world.scripts.planner = ({ key }) => ({
    ...planFor(key),
    usage: { inputTokens: 1, outputTokens: 1, usd: 1.5 },
  });
  world.configure({ limits: { dayUsd: 1.25 } });
  await world.cli('comment', 'PAY-1', 'Try now.');
  await shows(page, '#ceiling', '$1.25 is reached');
  await shows(page, '#needs', 'waits for approval');
  expect(await page.locator('#outage').count()).toBe(0);
  expect(await page.locator('#needs a:focus').count()).toBe(1);

  appendFileSync(world.configFile, 'concurency: 2\n');
  await shows(page, '#config', /rejected[^]*concurency/);
  await lookAt(page, 'banners');
  world.configure({ http: { port: 0, token: `${password}-2` } });
  await shows(page, '#stale', 'The token has changed.');
});
