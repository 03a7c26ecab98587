import { expect, test } from 'vitest';
import { gitHubLimits } from '../../../src/adapters/forges/github/limits.ts';

const MINUTE = 60_000;

/** Callers that each ask again as soon as they may, for five minutes of a clock that jumps to the next sleeper. */
async function crowd(callers: { following: number; writing: number }) {
  let now = 0;
  let wasBusy = false;
  const sleepers: { until: number; wake: () => void }[] = [];
  const limits = gitHubLimits(new AbortController().signal, {
    now: () => now,
    sleep: (ms) => new Promise((wake) => sleepers.push({ until: now + ms, wake })),
  });
  const sent: { at: number; points: number }[] = [];
  async function keepAsking(ask: () => Promise<void>, points: number) {
    while (now < 5 * MINUTE) {
      await ask();
      wasBusy ||= limits.isBusy();
      sent.push({ at: now, points });
    }
  }
  for (let count = 0; count < callers.following; count++) void keepAsking(() => limits.following('GET'), 1);
  for (let count = 0; count < callers.writing; count++) void keepAsking(() => limits.working('POST'), 5);
  for (;;) {
    await new Promise(setImmediate);
    const next = sleepers.sort((a, b) => a.until - b.until).shift();
    if (!next) break;
    now = next.until;
    next.wake();
  }
  const pointsFrom = (start: number) =>
    sent.reduce((sum, { at, points }) => sum + (at >= start && at <= start + MINUTE ? points : 0), 0);
  return {
    wasBusy,
    busiestMinute: Math.max(...sent.map(({ at }) => pointsFrom(at))),
    perMinute: (points: number) => sent.filter((one) => one.points === points).length / 5,
  };
}

test('following pull requests leaves room for work, however many ask', async () => {
  const { busiestMinute, perMinute, wasBusy } = await crowd({ following: 20, writing: 0 });
  expect(busiestMinute).toBeLessThan(520);
  expect(wasBusy).toBe(false);
  expect(perMinute(1)).toBeGreaterThanOrEqual(480);
});

test("with writes at five points, no minute passes GitHub's limit and neither side is starved", async () => {
  const { busiestMinute, perMinute, wasBusy } = await crowd({ following: 2, writing: 4 });
  expect(busiestMinute).toBeLessThan(900);
  expect(wasBusy).toBe(true);
  expect(perMinute(5)).toBeGreaterThan(80);
  expect(perMinute(1)).toBeGreaterThan(40);
});

test('stopping ends the wait for a turn', async () => {
  const stop = new AbortController();
  const { working } = gitHubLimits(stop.signal);
  const turns = Promise.all(Array.from({ length: 1000 }, () => working('POST')));
  stop.abort();
  await expect(turns).rejects.toMatchObject({ name: 'AbortError' });
});
