import { expect, test } from 'vitest';
import { createWorld, DESCRIPTION, until } from '../support/world/index.ts';

const TICKET = `---\nlabels: [api]\n---\n# Reject negative refunds\n\n${DESCRIPTION}`;

async function localWorld(scripts = {}) {
  const world = await createWorld({
    config: { tracker: { kind: 'local' }, pollInterval: '100ms' },
    ...scripts,
  });
  const pipe = (input, ...args) => world.start([...args, '-'], { input }).ended;
  const status = async () => JSON.parse((await world.cli('status', 'LOCAL-1', '--json')).stdout);
  return { ...world, pipe, status };
}

test('a ticket that cannot be planned is printed, corrected and planned', async () => {
  const world = await localWorld();
  await world.pipe(TICKET.replace('[api]', '[apu]'), 'submit');
  await world.settle();
  const { stdout: printed } = await world.cli('edit', 'local-1');

  expect(await world.pipe(printed, 'edit', 'LOCAL-1')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no lane label: add one of `api`'),
  });
  expect((await world.pipe(TICKET.replace('---', '---\nkey: PAY-2'), 'edit', 'LOCAL-1')).stderr).toContain(
    'is for PAY-2',
  );
  await world.pipe(printed.replace('apu', 'api').replace('A negative', 'A zero'), 'edit', 'LOCAL-1');
  await world.settle();

  expect((await world.status()).plan).toBe('LOCAL-1-plan-v1.md');
  expect(world.calls('planner')[0].prompt).toContain('A zero amount is rejected');
});

test('cancelling ends the writer and pushes nothing, and an edit opens the ticket again', async () => {
  const world = await localWorld({ writer: [({ killed }) => killed] });
  await world.pipe(TICKET, 'submit');
  await world.settle();
  await world.cli('approve', 'LOCAL-1');
  const daemon = world.start(['run']);
  const writer = await until(() => world.calls('writer')[0]);

  expect((await world.cli('cancel', 'LOCAL-1')).code).toBe(0);
  await writer.killed;
  await daemon.stop();
  await world.settle();
  expect(await world.status()).toMatchObject({ status: 'CANCELLED', state: 'parked', needsPerson: false });
  expect(world.origin.branches()).toEqual(['main']);

  await world.pipe(TICKET, 'edit', 'LOCAL-1');
  await world.settle();
  expect(await world.status()).toMatchObject({ status: 'IN PLANNING', plan: 'LOCAL-1-plan-v2.md' });
});

test('a ticket that is cancelled before it is read is never planned', async () => {
  const world = await localWorld();
  await world.pipe(TICKET, 'submit');
  await world.cli('cancel', 'LOCAL-1');
  await world.settle();

  expect(world.calls()).toEqual([]);
  expect((await world.status()).status).toBe('CANCELLED');
  expect((await world.cli('cancel', 'LOCAL-2')).stderr).toContain('There is no ticket LOCAL-2');
  world.configure({ tracker: {} });
  expect(await world.cli('cancel', 'PAY-1')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('in your tracker'),
  });
});
