import { replayOne } from '../../app/learn/agents.ts';
import {
  acceptChange,
  changeNamed,
  listChanges,
  openLearning,
  proposeFor,
  revertChange,
} from '../../app/learn/changes.ts';
import { recordRuns } from '../../app/learn/records.ts';
import { printable } from '../../app/printable.ts';
import { countOf } from '../../basics/markdown.ts';
import { RUNS_TO_CITE, type LearnedChange } from '../../knowledge/learned/change.ts';
import { RECORDS_NEEDED } from '../../learning/propose.ts';
import type { Replay } from '../../learning/replay.ts';
import { STALE_DAYS } from '../../learning/upkeep.ts';
import { columns, EXIT, type CommandTerminal, type JsonOption, type Terminal } from '../terminal.ts';

export async function propose(cli: CommandTerminal): Promise<void> {
  const learning = await openLearning(cli);
  const records = await recordRuns(learning);
  const recorded = countOf(records.length, 'run record');
  if (records.length < RECORDS_NEEDED)
    return say(cli, `Not yet: ${recorded}, and it takes ${RECORDS_NEEDED}.`);

  let count = 0;
  for (const lane of Object.keys(learning.loaded.config.lanes)) {
    const { made, declined } = await proposeFor(learning, lane, records);
    for (const reason of declined) say(cli, `Passed over: ${reason}`);
    for (const change of made) say(cli, announce(change));
    count += made.length;
  }
  const what = `no correction by people that recurs in ${RUNS_TO_CITE} runs and can be acted on`;
  if (count === 0) say(cli, `Nothing new to propose: ${recorded} show ${what}.`);
}

export async function list(cli: CommandTerminal, { json }: JsonOption): Promise<void> {
  const rows = await listChanges(await openLearning(cli));
  if (json) return say(cli, JSON.stringify(rows, null, 2));
  if (rows.length === 0) return say(cli, 'Nothing has been learned. "lanekeeper learn propose" looks.');
  const table = columns(
    rows.map(({ id, lane, mechanism, status, text }) => [id, lane, mechanism, status, text]),
  );
  const flags = rows
    .filter(({ stale }) => stale)
    .map(
      ({ id }) => `${id} has not fired for ${STALE_DAYS} days. Consider "lanekeeper learn revert ${id}".\n`,
    );
  say(cli, [table, ...flags].join('').trimEnd());
}

export async function accept(cli: CommandTerminal, id: string): Promise<number | void> {
  const learning = await openLearning(cli);
  const change = changeNamed(learning, id);
  if (change.status === 'active') return say(cli, `${change.id} is active already.`);
  const objection = await acceptChange(learning, change);
  if (objection === null)
    return say(cli, `${change.id} is active in the lane ${change.lane}. A running daemon needs no restart.`);
  cli.stderr.write(`${change.id} cannot be accepted. ${objection}\n`);
  return EXIT.failed;
}

export async function revert(cli: CommandTerminal, id: string): Promise<void> {
  const learning = await openLearning(cli);
  const change = changeNamed(learning, id);
  await revertChange(learning, change);
  say(cli, `${change.id} is reverted.`);
}

export async function replay(cli: CommandTerminal, id: string | undefined): Promise<number> {
  const learning = await openLearning(cli);
  const active = learning.changes.filter((one) => one.status === 'active' && one.case);
  const chosen = id === undefined ? active : [changeNamed(learning, id)];
  if (chosen.length === 0) say(cli, 'No active change has a golden case.');
  const outcomes = new Set<Replay['kind']>();
  for (const change of chosen) {
    const { kind, detail } = await replayOne(learning, change);
    say(cli, `${change.id} on ${change.case?.run}: ${kind}. ${detail}`);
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

function say({ stdout }: Terminal, text: string): void {
  stdout.write(`${printable(text)}\n`);
}
