import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Run } from '../../run/run.ts';
import { commandLine, quoted } from '../init/command-line.ts';
import { columns, type Terminal } from '../terminal.ts';
import { criticVerdicts } from './scenario.ts';
import type { Stage } from './stage.ts';

/** What became of each ticket, and where to look. */
export function endingOf(terminal: Terminal, stage: Stage, runs: Run[]): string {
  const sorted = runs.toSorted((a, b) => a.key.localeCompare(b.key));
  const outcomes = sorted.map((run) => [
    `  ${run.key}`,
    run.summary,
    run.seen.statusName,
    criticVerdicts(run).join(', '),
  ]);
  const pullRequests = new Set(
    sorted.flatMap(({ pullRequest }) => (pullRequest ? fileURLToPath(pullRequest.url) : [])),
  );
  const branches = new Set(
    sorted.flatMap(({ lane, work, landing }) =>
      lane && work && landing ? `${work.laneBranch} in ${stage.originOf(lane)}` : [],
    ),
  );
  const documents = sorted
    .filter(({ plan }) => plan)
    .map(({ key }) => join(stage.dir, 'state', 'tickets', key));
  const last = sorted.at(-1);
  const tries = [
    commandLine(terminal, stage.configFile, 'status'),
    ...(last ? [commandLine(terminal, stage.configFile, `status ${last.key}`)] : []),
    ...(last?.lane ? [`git -C ${quoted(stage.originOf(last.lane))} log --oneline --graph --all`] : []),
  ];
  const section = (title: string, lines: string[]): string =>
    lines.length === 0 ? '' : `\n${title}\n${lines.map((line) => `  ${line}\n`).join('')}`;
  return [
    `\n${columns([['  TICKET', 'SUMMARY', 'STATUS', 'VERDICTS'], ...outcomes])}`,
    section('Plans and reviews', documents),
    section('Pull requests', [...pullRequests]),
    section('Branches', [...branches]),
    section('Try next', tries),
    `\nFor a repository of your own, run this in its checkout:\n  ${commandLine(terminal, null, 'init')}\n`,
  ].join('');
}
