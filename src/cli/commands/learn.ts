import { askLearner, replayOne } from '../../app/learn/agents.ts';
import { keptRecords, recordRuns, saveChange } from '../../app/learn/records.ts';
import { UsageError } from '../../basics/errors.ts';
import { countOf } from '../../basics/markdown.ts';
import { loadConfig, type LoadedConfig } from '../../config/load.ts';
import { RUNS_TO_CITE, type LearnedChange } from '../../knowledge/learned/change.ts';
import { changesIn, learnedDirOf } from '../../knowledge/learned/folder.ts';
import { showsFault, unspent } from '../../learning/evidence.ts';
import { proposalsFor, RECORDS_NEEDED } from '../../learning/propose.ts';
import { recurrencesIn } from '../../learning/recurrences.ts';
import type { Replay } from '../../learning/replay.ts';
import { isStale, lastFired, objectionTo, STALE_DAYS } from '../../learning/upkeep.ts';
import { columns, EXIT, printable, type Terminal } from '../terminal.ts';

export async function propose(terminal: Terminal, configFile: string): Promise<number> {
  const { loaded, changes } = await open(terminal, configFile);
  const records = await recordRuns(loaded, terminal.signal);
  if (records.length < RECORDS_NEEDED)
    return say(
      terminal,
      `Not yet: ${countOf(records.length, 'run record')}, and it takes ${RECORDS_NEEDED}.`,
    );

  let count = 0;
  for (const lane of Object.keys(loaded.config.lanes)) {
    const isOurs = (item: { lane: string }): boolean => item.lane === lane;
    const past = { lane, records: records.filter(isOurs), changes: changes.filter(isOurs) };
    const evidence = unspent(past.records, past.changes);
    const drafts = await askLearner(terminal, loaded, lane, evidence.filter(showsFault));
    const { made, declined } = proposalsFor(
      [...drafts.lessons, ...recurrencesIn(evidence)],
      past,
      new Date(),
    );
    for (const reason of [...drafts.declined, ...declined]) say(terminal, `Passed over: ${reason}`);
    for (const change of made) {
      await saveChange(loaded, change);
      say(terminal, announce(change));
    }
    count += made.length;
  }
  if (count > 0) return EXIT.ok;
  const what = `no correction by people that recurs in ${RUNS_TO_CITE} runs and can be acted on`;
  return say(terminal, `Nothing new to propose: ${countOf(records.length, 'run record')} show ${what}.`);
}

export async function list(
  terminal: Terminal,
  configFile: string,
  { json }: { json?: true },
): Promise<number> {
  const { loaded, changes } = await open(terminal, configFile);
  const records = changes.length > 0 ? await recordRuns(loaded, terminal.signal) : [];
  const rows = changes.map((change) => {
    const { case: _golden, ...rest } = change;
    return { ...rest, lastFired: lastFired(change, records), stale: isStale(change, records, new Date()) };
  });
  if (json) return say(terminal, JSON.stringify(rows, null, 2));
  if (rows.length === 0) return say(terminal, 'Nothing has been learned. "lanekeeper learn propose" looks.');
  const table = columns(
    rows.map(({ id, lane, mechanism, status, text }) => [id, lane, mechanism, status, text]),
  );
  const flags = rows
    .filter(({ stale }) => stale)
    .map(
      ({ id }) => `${id} has not fired for ${STALE_DAYS} days. Consider "lanekeeper learn revert ${id}".\n`,
    );
  return say(terminal, [table, ...flags].join('').trimEnd());
}

export async function accept(terminal: Terminal, configFile: string, id: string): Promise<number> {
  const { loaded, changes } = await open(terminal, configFile);
  const change = named(changes, id);
  if (change.status === 'active') return say(terminal, `${change.id} is active already.`);
  const objection = objectionTo(change, changes, await keptRecords(loaded));
  if (objection !== null) {
    terminal.stderr.write(`${change.id} cannot be accepted. ${objection}\n`);
    return EXIT.failed;
  }
  await saveChange(loaded, { ...change, status: 'active', since: new Date().toISOString() });
  return say(
    terminal,
    `${change.id} is active in the lane ${change.lane}. A running daemon needs no restart.`,
  );
}

export async function revert(terminal: Terminal, configFile: string, id: string): Promise<number> {
  const { loaded, changes } = await open(terminal, configFile);
  const change = named(changes, id);
  if (change.status !== 'reverted')
    await saveChange(loaded, { ...change, status: 'reverted', since: new Date().toISOString() });
  return say(terminal, `${change.id} is reverted.`);
}

export async function replay(
  terminal: Terminal,
  configFile: string,
  id: string | undefined,
): Promise<number> {
  const { loaded, changes } = await open(terminal, configFile);
  const chosen =
    id === undefined ? changes.filter((one) => one.status === 'active' && one.case) : [named(changes, id)];
  if (chosen.length === 0) return say(terminal, 'No active change has a golden case.');
  const outcomes = new Set<Replay['kind']>();
  for (const change of chosen) {
    const { kind, detail } = await replayOne(terminal, loaded, change);
    say(terminal, `${change.id} on ${change.case?.run}: ${kind}. ${detail}`);
    outcomes.add(kind);
  }
  if (outcomes.has('missed')) return EXIT.failed;
  return outcomes.has('error') ? EXIT.unavailable : EXIT.ok;
}

function announce({ id, status, mechanism, lane, text, why, citations }: LearnedChange): string {
  const [verb, next] = status === 'active' ? ['Applied', 'revert'] : ['Proposed', 'accept'];
  const runs = [...new Set(citations.map(({ run }) => run))].join(', ');
  return `${verb} ${id}, a ${mechanism} for the lane ${lane}: ${text}\n  From ${runs}. ${why}\n  To ${next} it: lanekeeper learn ${next} ${id}`;
}

async function open(
  { env }: Terminal,
  configFile: string,
): Promise<{ loaded: LoadedConfig; changes: LearnedChange[] }> {
  const loaded = await loadConfig(configFile, env);
  return { loaded, changes: await changesIn(learnedDirOf(loaded.file)) };
}

function named(changes: LearnedChange[], id: string): LearnedChange {
  const change = changes.find((one) => one.id.toLowerCase() === id.trim().toLowerCase());
  if (!change) throw new UsageError(`There is no change ${id}. "lanekeeper learn list" shows the ids.`);
  return change;
}

function say({ stdout }: Terminal, text: string): number {
  stdout.write(`${printable(text)}\n`);
  return EXIT.ok;
}
