import { needOf, StaleLease, type Lease, type RunSummary, type Write } from '../../src/ports/store.ts';
import type { Run } from '../../src/run/run.ts';
import { addSpend, NO_SPEND, spendBeyond, type Spend } from '../../src/run/spend.ts';
import { Clone } from './clone.ts';
import type { World } from './world.ts';

/** The state folder: it outlives a crash, and can be lost whole. */
export function emptyDisk(world: World) {
  const results = new Map<string, string>();
  const bases = { read: (id) => results.get(id) ?? null, write: (id, text) => void results.set(id, text) };
  return { store: memoryStore(world), receipts: memoryReceipts(), bases, clone: new Clone(world) };
}

function memoryStore(world: World) {
  const epochs = new Map<string, number>();
  const runs = new Map<string, Run>();
  const kept = new Map<string, unknown>();
  const calls = new Map<string, { at: number; usd: number }>();
  const spending = new Map<string, Record<string, Spend>>();
  function charge(
    id: string,
    { runId, role, at }: { runId: string; role: string; at: number },
    spend: Spend,
  ) {
    if (calls.has(id)) return;
    calls.set(id, { at, usd: spend.usd });
    const byRole = spending.get(runId) ?? {};
    spending.set(runId, { ...byRole, [role]: addSpend(byRole[role] ?? NO_SPEND, spend) });
  }
  return {
    claim(runId) {
      epochs.set(runId, (epochs.get(runId) ?? 0) + 1);
      return { runId, epoch: epochs.get(runId) };
    },
    commit({ runId, epoch }: Lease, { run, artefacts = [], call, recordedSpend, pass }: Write) {
      if (epochs.get(runId) !== epoch) throw new StaleLease(`Another worker has taken over run ${runId}.`);
      world.lastCommitAt = world.scheduler.now;
      if (call) charge(call.id, { ...call, runId }, { ...NO_SPEND, calls: 1, usd: call.usage.usd });
      const known = Object.values(spending.get(runId) ?? {}).reduce(addSpend, NO_SPEND);
      const lacking = spendBeyond(recordedSpend ?? NO_SPEND, known);
      if (lacking.calls > 0) charge(`${runId} ${known.calls}`, { runId, role: 'earlier', at: 0 }, lacking);
      if (run) runs.set(runId, run);
      for (const { name, text } of artefacts) kept.set(`${runId} ${name}`, text);
      if (pass) kept.set(`${runId} ${pass.id}`, pass);
    },
    run: (id) => runs.get(id) ?? null,
    runs: () => [...runs.values()],
    runsOn: (branch) =>
      [...runs.values()].filter(
        ({ build, position }) => build.work?.laneBranch === branch && position.state !== 'finished',
      ),
    splitRuns: () =>
      [...runs.values()].filter(({ planning, position }) => planning.split && position.state !== 'finished'),
    summaries: (ids) => [...runs.values()].filter(({ id }) => ids.includes(id)).map(summaryOf),
    unsettled: (need) => [...runs.values()].filter((run) => needOf(run) === need).map(summaryOf),
    unfinishedIds: () =>
      [...runs.values()].filter(({ position }) => position.state !== 'finished').map(({ id }) => id),
    absences: () => kept.get('absences') ?? {},
    setAbsences: (absences) => void kept.set('absences', absences),
    artefact: (runId, name) => kept.get(`${runId} ${name}`) ?? null,
    pass: (runId, id) => kept.get(`${runId} ${id}`) ?? null,
    spendByRole: (id) => spending.get(id) ?? {},
    spendSince: (since) => ({
      usd: [...calls.values()].reduce((sum, { at, usd }) => sum + (at >= since ? usd : 0), 0),
    }),
    isPaused: () => false,
  };
}

function summaryOf(run: Run): RunSummary {
  const { id, key, priority, createdAt } = run;
  const { seen, trouble, wait } = run.position;
  return {
    id,
    key,
    lane: run.planning.lane,
    priority,
    createdAt,
    status: seen.status,
    revision: seen.revision,
    need: needOf(run),
    notBefore: trouble?.notBefore ?? 0,
    waitsFor: wait?.tickets ?? [],
  };
}

function memoryReceipts() {
  const byRun = new Map<string, Record<string, unknown>>();
  return {
    find: (runId, callId) => byRun.get(runId)?.[callId] ?? null,
    keep: (runId, callId, receipt) => void byRun.set(runId, { ...byRun.get(runId), [callId]: receipt }),
    clear: (runId) => void byRun.delete(runId),
  };
}
