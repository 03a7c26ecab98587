import fc from 'fast-check';
import { expect, test } from 'vitest';
import { priorityOf } from '../../src/adapters/fleet/messages.ts';
import { requireNodeForFleet } from '../../src/adapters/fleet/requirements.ts';
import { loadConfig } from '../../src/config/load.ts';
import { byUrgency } from '../../src/run/priority.ts';
import { Status } from '../../src/run/status.ts';
import { createWorld } from '../support/world/index.ts';

// Each of these is refused before any connection is made.
const store = { kind: 'postgres', url: 'postgres://lanekeeper:hunter2hunter2@127.0.0.1:1/lanekeeper' };

test.each([
  ['the local tracker', { store, tracker: { kind: 'local' } }, ['run'], 'local tracker lives in one machine'],
  ['the local forge', { store, forge: { kind: 'local' } }, ['status'], 'local forge lives in one machine'],
  ['a lane that is not in the config', { store }, ['run', '--lanes', 'api,iu'], 'has no lane "iu"'],
  ['a single pass over some lanes', { store }, ['run', '--once', '--lanes', 'api'], 'cannot go with --lanes'],
  ['--lanes on one machine', {}, ['run', '--lanes', 'api'], 'set store.kind to postgres'],
  ['a move to nowhere', {}, ['move-state'], 'names no database'],
  ['a move of nothing', { store }, ['move-state'], 'There is no state'],
  ['a lease that is too short', { store: { ...store, lease: '2s' } }, ['run'], 'must be 10s or more'],
  [
    'another kind of URL',
    { store: { ...store, url: 'mysql://me:hunter2hunter2@db' } },
    ['run'],
    'postgres://',
  ],
])('%s is refused, with the way out', async (_what, config, args, message) => {
  const world = await createWorld({ config });

  const { code, stderr } = await world.cli(...args);

  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).not.toContain('hunter2');
});

test('on an older Node a worker exits 2, and says which it needs', async () => {
  const world = await createWorld({ config: { store } });
  const older = "data:text/javascript,Object.defineProperty(process.versions,'node',{value:'22.11.0'})";

  const { code, stderr } = await world.spawnBuilt(['run'], { nodeOptions: ['--import', older] }).ended;

  expect([code, stderr]).toEqual([2, expect.stringContaining('needs Node 22.12 or later')]);
});

test('versions of Node are compared as numbers', () => {
  for (const version of ['20.19.0', '22.9.0', '22.11.9'])
    expect(() => requireNodeForFleet(version)).toThrow(`this is Node ${version}`);
  for (const version of ['22.12.0', '24.0.0', '100.1.0'])
    expect(() => requireNodeForFleet(version)).not.toThrow();
});

test("the database's URL and password are secrets", async () => {
  const world = await createWorld({ config: { store } });

  const { secrets } = await loadConfig(world.configFile, world.env);

  expect(secrets).toEqual(expect.arrayContaining([store.url, 'hunter2hunter2']));
});

test("the fleet's queue ranks tickets as one machine does", () => {
  const job = fc.record({
    key: fc.constant('PAY-1'),
    status: fc.constantFrom(null, ...Status.options),
    priority: fc.nat(6),
    createdAt: fc.nat(3).map((hours) => Date.UTC(2027, 0, 1, hours)),
  });
  fc.assert(
    fc.property(fc.shuffledSubarray([...Status.options]), job, job, (order, a, b) => {
      expect(priorityOf(a, order) > priorityOf(b, order)).toBe(byUrgency(order)(a, b) < 0);
    }),
    { seed: 9, numRuns: 500 },
  );
});
