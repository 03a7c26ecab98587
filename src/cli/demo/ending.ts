import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { commandLine, quoted } from '../../app/command-line.ts';
import type { DemoFolder } from '../../app/demo/folder.ts';
import { criticVerdicts } from '../../app/demo/scenario.ts';
import type { Run } from '../../run/run.ts';
import { columns, type Terminal } from '../terminal.ts';

/** What became of each ticket, and where to look. */
export function endingOf(terminal: Terminal, folder: DemoFolder, runs: Run[]): string {
  const sorted = runs.toSorted((a, b) => a.key.localeCompare(b.key));
  const outcomes = sorted.map((run) => [
    `  ${run.key}`,
    run.summary,
    run.position.seen.statusName,
    criticVerdicts(run).join(', '),
  ]);
  const pullRequests = new Set(
    sorted.flatMap(({ release: { pullRequest } }) => (pullRequest ? fileURLToPath(pullRequest.url) : [])),
  );
  const branches = new Set(
    sorted.flatMap(({ planning: { lane }, build: { work }, release: { landing } }) =>
      lane && work && landing ? `${work.laneBranch} in ${folder.originOf(lane)}` : [],
    ),
  );
  const documents = sorted
    .filter(({ planning }) => planning.plan)
    .map(({ key }) => join(folder.dir, 'state', 'tickets', key));
  const last = sorted.at(-1);
  const tries = [
    commandLine(terminal, folder.configFile, 'status'),
    ...(last ? [commandLine(terminal, folder.configFile, `status ${last.key}`)] : []),
    ...(last?.planning.lane
      ? [`git -C ${quoted(folder.originOf(last.planning.lane))} log --oneline --graph --all`]
      : []),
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
