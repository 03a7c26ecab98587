import { expect, onTestFinished, test } from 'vitest';
import { StaleLease } from '../../../src/ports/store.ts';
import { newRun } from '../../../src/run/run.ts';
import { RunFromStored, toStored } from '../../../src/run/stored.ts';

function runOf(id, changes = {}) {
  const ticket = { id, key: `PAY-${id}`, summary: 'Refunds', priority: 2, createdAt: 1_800_000_000_000 };
  const flow = { name: 'staged', emptyState: {} };
  const run = newRun({ ...ticket, status: 'inPlanning', statusName: 'In Planning', moves: [] }, flow);
  return RunFromStored.parse({ ...toStored(run), ...changes });
}

const workOn = (laneBranch) => ({
  branch: 'lanekeeper/PAY-1',
  laneBranch,
  head: 'aa',
  baseTip: 'bb',
  cutFrom: 'bb',
  laneTip: null,
  merging: null,
  resolved: [],
  adopted: [],
  withheld: false,
});
const eventOf = (summary, at = 1_800_000_000_000) => ({ at, kind: 'step', summary, data: { nested: [1] } });
const callOf = (id, role, usd, at = 1000) => ({
  id,
  role,
  at,
  durationMs: 5,
  usage: { usd, inputTokens: 10, outputTokens: 1 },
});
const ids = (items) => items.map(({ id }) => id).toSorted((a, b) => a.localeCompare(b));

/**
 * What every `Store` must do. `createDatabase()` makes an empty database for one test and gives `open()`,
 * each call of which is a new connection to it.
 */
export function storeContract(createDatabase) {
  async function setUp() {
    const connect = await createDatabase();
    async function open() {
      const opened = await connect();
      onTestFinished(() => opened.close());
      return opened;
    }
    const store = await open();
    const write = async (id, what) => store.commit(await store.claim(id), what);
    const save = (id, changes) => write(id, { run: runOf(id, changes) });
    return { store, open, write, save };
  }

  test('an empty store knows nothing', async () => {
    const { store } = await setUp();

    const single = [store.run('1'), store.runByKey('PAY-1'), store.artefact('1', 'a'), store.pass('1', 'a')];
    const lists = [
      store.runs(),
      store.summaries([]),
      store.summaries(['1']),
      store.unsettled('work'),
      store.events('1'),
    ];
    expect(await Promise.all(single)).toEqual([null, null, null, null]);
    expect(await Promise.all(lists)).toEqual([[], [], [], [], []]);
    expect([await store.spendByRole('1'), (await store.spendSince(0)).usd, await store.isPaused()]).toEqual([
      {},
      0,
      false,
    ]);
  });

  test('a commit is there for the next connection, with its text as it was', async () => {
    const { store, open, write } = await setUp();
    const text = `'); DROP TABLE runs; -- "naïve" 💸 \\ \r\n`;
    const [run, events] = [runOf('1', { summary: text }), [eventOf(text, 2), eventOf('second', 1)]];
    const pass = { id: 'tree', flaky: true, output: text };
    await write('1', { artefacts: [{ name: 'plan', text: 'replaced' }] });
    await write('1', { run, events, artefacts: [{ name: 'plan', text }], pass });
    await store.setPaused(true);

    const other = await open();

    expect(await other.runs()).toEqual([run]);
    expect(await other.events('1')).toEqual(events);
    expect([await other.artefact('1', 'plan'), await other.artefact('2', 'plan')]).toEqual([text, null]);
    expect([await other.pass('1', 'tree'), await other.pass('2', 'tree')]).toEqual([pass, null]);
    expect(await other.isPaused()).toBe(true);
    await other.setPaused(false);
    expect(await store.isPaused()).toBe(false);
  });

  test('a newer claim makes a lease stale, for that run alone', async () => {
    const { store, open } = await setUp();
    const [stale, unrelated] = [await store.claim('1'), await store.claim('2')];
    await (await open()).claim('1');

    await expect(store.commit(stale, { run: runOf('1'), events: [eventOf('late')] })).rejects.toThrow(
      StaleLease,
    );
    await expect(store.commit(stale, {})).rejects.toThrow(StaleLease);
    await store.commit(unrelated, { run: runOf('2') });

    expect(ids(await store.runs())).toEqual(['2']);
    expect(await store.events('1')).toEqual([]);
  });

  test('a commit that fails part-way leaves nothing', async () => {
    const { store, write } = await setUp();
    const artefacts = [{ name: 'plan', text: null }];

    await expect(write('1', { run: runOf('1'), call: callOf('a', 'writer', 1), artefacts })).rejects.toThrow(
      /null/i,
    );

    expect([await store.run('1'), (await store.spendSince(0)).usd]).toEqual([null, 0]);
  });

  test('a call counts once, and earlier spend counts for its run but not for today', async () => {
    const { store, write } = await setUp();
    const earlier = { calls: 3, unpricedCalls: 0, usd: 4, inputTokens: 0, outputTokens: 0 };
    for (let times = 0; times < 2; times++) {
      await write('1', { recordedSpend: earlier });
      await write('1', { call: callOf('a', 'writer', 0.5), events: [eventOf('called')] });
    }
    await write('1', { call: callOf('b', 'writer', null) });
    await write('2', { call: callOf('c', 'critic', 0.25, 2000) });

    expect(await store.spendByRole('1')).toEqual({
      earlier,
      writer: { calls: 2, unpricedCalls: 1, usd: 0.5, inputTokens: 20, outputTokens: 2 },
    });
    expect(await store.events('1')).toHaveLength(1);
    expect(await Promise.all([1000, 2000, 2001].map(async (at) => (await store.spendSince(at)).usd))).toEqual(
      [0.75, 0.25, 0],
    );
  });

  test("a ticket's record adds only the spend that the store lacks, however often it is taken in", async () => {
    const { store, write } = await setUp();
    const spend = (calls, usd) => ({ calls, unpricedCalls: 0, usd, inputTokens: 0, outputTokens: 0 });
    await write('1', { recordedSpend: spend(3, 4) });
    await write('1', { call: callOf('a', 'writer', 0.5) });

    for (const total of [spend(6, 7), spend(6, 7), spend(1, 1)]) await write('1', { recordedSpend: total });

    expect(await store.spendByRole('1')).toMatchObject({ earlier: spend(5, 6.5), writer: { usd: 0.5 } });
  });

  test('unfinished runs are listed, and their absences from searches are kept', async () => {
    const { store, save } = await setUp();
    await save('1', { state: 'waiting' });
    await save('2', { state: 'finished' });
    expect([await store.unfinishedIds(), await store.absences()]).toEqual([['1'], {}]);

    await store.setAbsences({ 1: { searches: 2, readAt: 1000 } });

    expect(await store.absences()).toEqual({ 1: { searches: 2, readAt: 1000 } });
  });

  test('runs are found by any key, by lane branch and by what they need', async () => {
    const { store, save } = await setUp();
    const trouble = { reason: 'down', faults: 1, notBefore: 99 };
    await save('1', {
      state: 'active',
      trouble,
      work: workOn('api'),
      key: 'OPS-9',
      keys: ['PAY-1', 'OPS-9'],
    });
    await save('2', {
      state: 'waiting',
      wait: { reason: '', seen: 'x', tickets: ['1'] },
      work: workOn('ui'),
    });
    await save('3', { state: 'active', work: workOn('api') });
    await save('3', { state: 'finished', work: workOn('api') });

    expect(ids([await store.runByKey('OPS-9'), await store.runByKey('PAY-1')])).toEqual(['1', '1']);
    expect(ids(await store.runsOn('api'))).toEqual(['1']);
    expect([ids(await store.unsettled('work')), ids(await store.unsettled('watch'))]).toEqual([['1'], ['2']]);
    expect(await store.summaries(['1', '9'])).toMatchObject([{ key: 'OPS-9', need: 'work', notBefore: 99 }]);
    expect(await store.summaries(['2'])).toMatchObject([{ need: 'watch', waitsFor: ['1'] }]);
    expect(await store.summaries(['3'])).toMatchObject([{ need: 'rest' }]);
  });

  test('the runs of split tickets are listed until they finish', async () => {
    const { store, write } = await setUp();
    const split = { version: 1, contract: 'A route', parts: [], stoppedBy: '', resumedBy: '' };
    const splitRun = (id, state) => {
      const run = runOf(id, { state });
      return { run: { ...run, planning: { ...run.planning, split } } };
    };
    await write('1', { run: runOf('1', { state: 'waiting' }) });
    await write('2', splitRun('2', 'parked'));
    await write('3', splitRun('3', 'waiting'));
    await write('3', splitRun('3', 'finished'));

    expect(await store.splitRuns()).toMatchObject([{ id: '2', planning: { split } }]);
  });

  test('pruning drops only the logs of runs that finished before that time', async () => {
    const { store, write } = await setUp();
    for (const [id, state] of Object.entries({ 1: 'finished', 2: 'parked' })) {
      const artefacts = [{ name: 'log', text: 'kept' }];
      await write(id, {
        run: runOf(id, { state }),
        events: [eventOf('x')],
        artefacts,
        call: callOf(id, 'writer', 1),
      });
    }
    const logs = () => Promise.all(['1', '2'].map((id) => store.artefact(id, 'log')));

    await store.prune(Date.now() - 3_600_000);
    expect(await logs()).toEqual(['kept', 'kept']);

    await store.prune(Date.now() + 3_600_000);
    expect(await logs()).toEqual([null, 'kept']);
    expect([await store.events('1'), await store.events('2')]).toEqual([[], [eventOf('x')]]);
    expect([ids(await store.runs()), (await store.spendSince(0)).usd]).toEqual([['1', '2'], 2]);
  });

  test('work under one name takes turns, and a failure passes the turn on', async () => {
    const { store } = await setUp();
    const { signal } = new AbortController();
    const order = [];
    let second = Promise.resolve();

    const first = store.withLock('api', signal, async () => {
      second = store.withLock('api', signal, async () => order.push('second'));
      await store.withLock('ui', signal, async () => order.push('another name'));
      await store.runs();
      order.push('first');
      throw new Error('The push failed.');
    });

    await expect(first).rejects.toThrow('The push failed.');
    await second;
    expect(order).toEqual(['another name', 'first', 'second']);
  });
}
