import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { execaNode } from 'execa';
import { expect, test } from 'vitest';
import { UsageError } from '../../../src/basics/errors.ts';
import { tempDir } from '../../support/temp-dir.ts';
import { draft, keysFound, openTracker } from './support.ts';

async function localWorld() {
  const stateDir = tempDir();
  return { stateDir, tracker: await openTracker({ kind: 'local' }, { stateDir }) };
}

test('looking, and mistyping a key, create nothing', async () => {
  const { stateDir, tracker } = await localWorld();

  expect(await keysFound(tracker)).toEqual([]);
  expect(await tracker.read('LOCAL-1')).toBeNull();
  await tracker.diagnose();
  await expect(tracker.comment('LOCAL-1', 'Hello')).rejects.toThrow(UsageError);
  await expect(tracker.submit(draft({ key: '../PAY-1' }))).rejects.toThrow(UsageError);

  expect(readdirSync(stateDir)).toEqual([]);
});

test('keys count up, past any that a person chose', async () => {
  const { tracker } = await localWorld();
  const keys = [];

  for (const key of [null, 'PAY-7', 'LOCAL-9', null]) keys.push(await tracker.submit(draft({ key })));

  expect(keys).toEqual(['LOCAL-1', 'PAY-7', 'LOCAL-9', 'LOCAL-10']);
});

test('submitting a ticket again starts it over only when it changed', async () => {
  const { tracker } = await localWorld();
  await tracker.submit(draft({ key: 'PAY-7' }));
  await tracker.move('pay-7', 'planApproved');
  const approved = await tracker.read('PAY-7');
  expect(approved.moves.at(-1).author).toMatchObject({ id: userInfo().username, kind: 'person' });

  await tracker.submit(draft({ key: 'PAY-7' }));
  expect(await tracker.read('PAY-7')).toEqual(approved);

  await tracker.submit(draft({ key: 'PAY-7', labels: ['ui'] }));
  expect(await tracker.read('PAY-7')).toMatchObject({ status: 'readyForPlanning', labels: ['ui'] });
});

test('attachments are plain files that only their owner can read', async () => {
  const { stateDir, tracker } = await localWorld();
  const ticket = await tracker.read(await tracker.submit(draft()));

  await tracker.ensureAttachment(ticket, { name: 'plan.md', text: '# Plan' });

  await expect(tracker.ensureAttachment(ticket, { name: '../plan.md', text: '' })).rejects.toThrow(
    /cannot be the name/,
  );
  expect(readFileSync(join(stateDir, 'tickets/LOCAL-1/plan.md'), 'utf8')).toBe('# Plan');
  const shared = readdirSync(stateDir, { recursive: true }).filter(
    (path) => statSync(join(stateDir, path)).mode & 0o077,
  );
  expect(shared).toEqual([]);
});

test('a damaged file is an outage that names it', async () => {
  const { stateDir, tracker } = await localWorld();
  await tracker.submit(draft());
  writeFileSync(join(stateDir, 'tickets/tickets.sqlite'), 'Not a database');

  await expect(tracker.read('LOCAL-1')).rejects.toMatchObject({
    kind: 'transient',
    message: expect.stringContaining('tickets.sqlite'),
  });
  expect(await tracker.diagnose()).toMatchObject([{ level: 'failure' }]);
});

test('processes that write at once lose nothing, even when one is killed', async () => {
  const { stateDir, tracker } = await localWorld();
  const script = join(tempDir(), 'person.cjs');
  const contents = `
    import { localUserActions } from './src/adapters/trackers/local/local-user-actions.ts';
    import { TicketTable } from './src/adapters/trackers/local/ticket-table.ts';
    const table = new TicketTable(${JSON.stringify(join(stateDir, 'tickets'))});
    const actions = localUserActions(table);
    (async () => {
      for (let turn = 0; turn < 5; turn++) {
        await actions.submit(${JSON.stringify(draft())});
        await actions.comment('LOCAL-1', 'Hello');
      }
      if (process.argv[2]) table.change('LOCAL-1', () => process.kill(process.pid, 'SIGKILL'));
    })();`;
  await build({
    stdin: { contents, resolveDir: process.cwd() },
    bundle: true,
    platform: 'node',
    external: ['better-sqlite3'],
    outfile: script,
  });
  const options = { env: { NODE_PATH: join(process.cwd(), 'node_modules') }, reject: false };

  const ends = await Promise.all([[], [], ['dies']].map((args) => execaNode(script, args, options)));

  expect(ends.map(({ exitCode, signal }) => signal ?? exitCode)).toEqual([0, 0, 'SIGKILL']);
  await tracker.comment('LOCAL-1', 'Still works');
  expect(await keysFound(tracker)).toHaveLength(15);
  expect((await tracker.read('LOCAL-1')).comments).toHaveLength(16);
});
