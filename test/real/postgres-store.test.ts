import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { openPostgresStore } from '../../src/adapters/fleet/postgres-store.ts';
import { UnpushedWork } from '../../src/adapters/fleet/unpushed-work.ts';
import { StaleLease } from '../../src/ports/store.ts';
import { PASSWORD, startPostgres } from '../support/postgres.ts';
import { storeContract } from '../unit/store/contract.ts';

let postgres;
beforeAll(async () => {
  postgres = await startPostgres();
  return () => postgres.close();
});

const openAt = (url) => openPostgresStore({ kind: 'postgres', url, lease: 30_000 });

async function openSeveral(count) {
  const url = await postgres.createDatabase();
  const stores = await Promise.all(Array.from({ length: count }, () => openAt(url)));
  onTestFinished(() => Promise.all(stores.map((store) => store.close())).then(() => undefined));
  return stores;
}

storeContract(async () => {
  const url = await postgres.createDatabase();
  return () => openAt(url);
});

test('workers that start at once on an empty database all get it, and hold a named lock one at a time', async () => {
  const stores = await openSeveral(3);
  const { signal } = new AbortController();
  const trail = [];

  await Promise.all(
    stores.map((store) =>
      store.withLock('api', signal, async () => {
        trail.push('in');
        for (let reads = 0; reads < 20; reads++) await store.runs();
        trail.push('out');
      }),
    ),
  );

  expect(trail).toEqual(['in', 'out', 'in', 'out', 'in', 'out']);
});

test('output with NUL in it is kept as it was', async () => {
  const [store] = await openSeveral(1);
  const text = 'a\0b \uFFFF0 \uFFFF1 \uFFFF\0';

  await store.commit(await store.claim('1'), { artefacts: [{ name: 'test.log', text }] });

  expect(await store.artefact('1', 'test.log')).toBe(text);
});

test('a receipt reaches the next worker, and the one before can no longer touch it', async () => {
  const [first, second] = await openSeveral(2);
  const stale = new UnpushedWork(first.db, await first.claim('1')).receipts;
  await stale.keep('1', 'call', { tree: null });

  const current = new UnpushedWork(second.db, await second.claim('1')).receipts;

  await expect(stale.clear('1')).rejects.toThrow(StaleLease);
  await expect(stale.keep('1', 'call', 'other')).rejects.toThrow(StaleLease);
  expect(await current.find('1', 'call')).toEqual({ tree: null });
});

test('a database that is away is an outage, and the same store works once it is back', async () => {
  const [store] = await openSeveral(1);
  await store.setPaused(true);

  await postgres.stop();
  const fault = await store.isPaused().catch((error) => error);
  await postgres.start();

  expect(fault).toMatchObject({ service: 'store', kind: 'transient' });
  expect(await store.isPaused()).toBe(true);
});

test('a wrong password is refused without being repeated', async () => {
  const url = (await postgres.createDatabase()).replace(PASSWORD, 'not-this-one');

  const fault = await openAt(url).catch((error) => error);

  expect(fault).toMatchObject({ service: 'store', kind: 'auth' });
  expect(fault.message).not.toContain('not-this-one');
});
