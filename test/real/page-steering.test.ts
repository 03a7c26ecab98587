import { expect, test } from 'vitest';
import { listen, localWorld, lookAt, press, shows, textsOf, useChromium, visit } from '../support/browser.ts';
import { planFor, rejecting, until } from '../support/world/index.ts';

const open = useChromium();
const buttonsOn = (page) => textsOf(page, '#buttons > :is(a, form), #buttons summary');
const unfold = (page, label) => page.locator('#buttons summary', { hasText: label }).click();

test('the form refuses what planning would, keeps each field as typed, and the ticket can be edited and cancelled', async () => {
  const summary = '<img src=x onerror=alert(1)> Accept issue numbers after #';
  const description = 'It fails\non two lines:\n```js\nparse("+1")';
  const world = await localWorld({ config: { lanes: { ui: {} } } });
  const page = await open(await (await listen(world)).link());
  await lookAt(page, 'empty');

  await page.getByRole('link', { name: 'New ticket' }).press('Enter');
  await page.getByLabel('Summary').fill(summary);
  await press(page, 'File the ticket');
  await shows(page, '#failed', 'no lane. Choose from api, ui');
  await page.getByLabel('api', { exact: true }).check();
  await press(page, 'File the ticket');
  await shows(page, '#failed', 'It has no description');
  await page.getByLabel('Description').fill(description);
  await page.getByLabel('Acceptance criteria').fill('+ sign is accepted\n- sign is rejected');
  await lookAt(page, 'form');
  await page.getByRole('button', { name: 'File the ticket' }).dblclick();

  await page.waitForURL('**/tickets/LOCAL-1');
  await shows(page, '#plans', 'AC1: + sign is accepted');
  expect(await textsOf(page, 'h1')).toEqual([`LOCAL-1 ${summary}`]);
  expect(await page.locator('main img').count()).toBe(0);
  expect(await page.locator('#description br').count()).toBe(1);
  expect(world.calls('planner')[0].prompt).toContain('AC2: - sign is rejected');

  await page.getByRole('link', { name: 'Edit' }).click();
  const typed = await Promise.all(['#summary', '#description', '#criteria'].map((id) => page.inputValue(id)));
  expect(typed).toEqual([summary, description, '+ sign is accepted\n- sign is rejected']);
  await lookAt(page, 'edit');
  await page.getByLabel('Acceptance criteria').fill('+ sign is accepted\n- sign is ignored');
  await press(page, 'Save');
  await shows(page, 'button', 'Approve plan v2');
  expect([await textsOf(page, '.changes del'), await textsOf(page, '.changes ins')]).toEqual([
    ['rejected'],
    ['ignored'],
  ]);
  await lookAt(page, 'plan');

  await unfold(page, 'Cancel the ticket');
  await press(page, 'Cancel LOCAL-1');
  await shows(page, '#note', 'No work is done on it while it is in CANCELLED');
  expect(await buttonsOn(page)).toEqual(['Open it again', 'Edit']);
  await lookAt(page, 'cancelled');
  await press(page, 'Open it again');
  await shows(page, 'button', 'Approve plan v3');

  await visit(page, '/submit');
  expect(await page.inputValue('#summary')).toBe('');
  expect(world.calls().map(({ key }) => key)).toEqual(['LOCAL-1', 'LOCAL-1', 'LOCAL-1']);
});

test('a double click acts once, a half-typed comment is never lost, and a pause is plain to see', async () => {
  let finishWriting;
  const world = await localWorld({
    planner: ({ key, number }) =>
      planFor(key, { approach: `**Draft ${number}.** [click](javascript:alert(3))` }),
    writer: (call) => new Promise((resolve) => (finishWriting = () => resolve(call.honestly()))),
  });
  await world.submit('PAY-7', 'Reject negative refunds');
  const daemon = await listen(world);
  const page = await open(await daemon.link());
  await page.locator('#needs a').press('Enter');
  await shows(page, '#plans strong', 'Draft 1.');
  expect(await page.locator('main a[href^=javascript]').count()).toBe(0);

  await page.fill('#comment', 'Mind the zero.');
  await page.getByRole('button', { name: 'Add the comment' }).dblclick();
  await shows(page, 'button', 'Approve plan v2');
  expect(await page.locator('#conversation .prose', { hasText: /^Mind the zero/ }).count()).toBe(1);
  expect(await page.inputValue('#comment')).toBe('');

  await page.fill('#comment', 'Half a thought');
  await page.getByRole('button', { name: 'Pause' }).dblclick();
  await shows(page, '#paused', 'Paused.');
  await page.getByRole('button', { name: 'Approve plan v2' }).dblclick();
  await shows(page, '#receipt', 'Your approval is saved. It takes effect when you press Resume.');
  expect(await page.locator('#failed').isHidden()).toBe(true);
  expect(await page.inputValue('#comment')).toBe('Half a thought');
  await page.reload();
  expect(await page.inputValue('#comment')).toBe('Half a thought');
  await lookAt(page, 'paused');
  await visit(page, '/');
  await shows(page, '#queue', 'PAY-7');
  expect(await textsOf(page, '#needs li')).toEqual([]);

  await page.locator('#queue a').click();
  await press(page, 'Resume');
  await until(() => finishWriting);
  await page.locator('#description summary').press('Enter');
  await page.locator('#comment').press('End');
  await page.keyboard.press('ArrowLeft');
  finishWriting();
  await shows(page, '#note', 'Checks are pending');
  expect(
    await page.evaluate(() => {
      const { id, value, selectionStart } = document.activeElement;
      return [id, value, selectionStart, document.getElementById('description').open];
    }),
  ).toEqual(['comment', 'Half a thought', 13, true]);

  daemon.child.kill();
  expect((await daemon.ended).code).toBe(0);
  await shows(page, '#stale', 'does not answer');
  await press(page, 'Pause');
  await shows(page, '#failed', 'this may not have been done');
  await shows(page, 'h1', 'Reject negative refunds');
});

test('only the buttons that apply are offered: stop, resume, retry, new review and override', async () => {
  const world = await localWorld({
    config: { limits: { attempts: 1 } },
    writer: [({ killed }) => killed],
    critic: () => rejecting('A refund of `0` is accepted.', 'src/pay7.js'),
  });
  await world.submit('PAY-7', 'Reject negative refunds');
  const page = await open(await (await listen(world)).link());
  const offers = (...labels) =>
    expect
      .poll(() => buttonsOn(page), { timeout: 60_000 })
      .toEqual([...labels, 'Edit', 'Cancel the ticket…']);
  const stopsAfter = async (reviews) => {
    await shows(page, '#reviews .count', String(reviews));
    await offers('Retry…', 'Override…', 'New review');
  };
  await visit(page, '/tickets/PAY-7');

  await offers('Approve plan v1');
  await press(page, 'Approve plan v1');
  await until(() => world.calls('writer')[0]);
  await press(page, 'Stop');
  await offers('Resume this ticket');
  await press(page, 'Resume this ticket');
  await stopsAfter(1);

  await unfold(page, 'Retry');
  await page.getByLabel('Guidance').fill('Zero is fine.');
  await lookAt(page, 'stopped');
  await press(page, 'Retry now');
  await stopsAfter(2);
  expect(world.calls('writer').at(-1).prompt).toContain('Zero is fine.');
  await press(page, 'New review');
  await stopsAfter(3);

  await unfold(page, 'Override');
  await page.getByLabel('Why waive').fill('Finance wants zero refunds.');
  await press(page, 'Waive the findings');
  await shows(page, '#note', 'Checks are pending');
  await shows(
    page,
    '#waived',
    /\S+ waived\s+the findings of critic on commit\s+\w+:\s+Finance wants zero refunds/,
  );
  await shows(page, '#not-run', 'coverage');
  await shows(page, '.progress .warn', /Review\s+waived/);
  expect(await page.locator('.progress li').count()).toBe(8);
  expect(await page.locator('#steps li').first().isVisible()).toBe(false);
  await page.locator('#steps summary').click();
  await shows(page, '#steps li', /coverage\s+not run/);
  await lookAt(page, 'waived');

  await visit(page, '/');
  await shows(page, '#resting', 'Checks are pending');
  expect(await textsOf(page, '#needs li')).toEqual([]);
});
