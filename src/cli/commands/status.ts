import { readStatus } from '../../app/commands/status.ts';
import type { Overview, Row, Story } from '../../reports/overview.ts';
import { costOf, describeCost, dollars } from '../../run/spend.ts';
import { columns, printResult, type CommandTerminal, type JsonOption } from '../terminal.ts';

export async function status(
  cli: CommandTerminal,
  key: string | undefined,
  options: JsonOption,
): Promise<void> {
  const found = await readStatus(cli, key);
  printResult(cli, options, found, textOf(found));
}

function textOf(found: Overview | Story | Row): string {
  if ('tickets' in found) return overviewText(found);
  return 'events' in found ? storyText(found) : `${headline(found)}\n`;
}

function headline({ key, summary, status: name, note }: Row): string {
  return `${key}: ${summary}\n${name}. ${note}`;
}

function overviewText({ paused, today, tickets, workers }: Overview): string {
  const rows = tickets.map(({ key, status: name, lane, note, needsPerson }) => [
    needsPerson ? '!' : ' ',
    key,
    name,
    lane ?? '-',
    note,
  ]);
  return [
    paused ? 'Paused: no work is taken until "lanekeeper resume".\n' : '',
    rows.length === 0 ? 'No tickets yet.\n' : columns([[' ', 'TICKET', 'STATUS', 'LANE', 'NOW'], ...rows]),
    workers ? `\n${workersText(workers)}` : '',
    `\nReported spend today: ${costOf(today)} of ${dollars(today.ceilingUsd)}.${rows.some(([mark]) => mark === '!') ? ' ! marks what needs a person.' : ''}\n`,
  ].join('');
}

function workersText(workers: NonNullable<Overview['workers']>): string {
  if (workers.length === 0) return 'No worker is running.\n';
  const rows = workers.map(({ name, leads, lanes, slots, tickets }) => [
    ' ',
    name,
    leads ? 'yes' : '',
    lanes?.join(', ') ?? 'all',
    `${tickets.length} of ${slots}`,
    tickets.map(({ key }) => key).join(', '),
  ]);
  return columns([[' ', 'WORKER', 'POLLS', 'LANES', 'SLOTS', 'TICKETS'], ...rows]);
}

function storyText(story: Story): string {
  const { branch, laneBranch, pullRequest, gates, reviews, spendByRole, events } = story;
  const block = (title: string, text: string): string => (text === '' ? '' : `\n${title}\n${text}`);
  const trail = events.map(({ at, summary, output }) => {
    const line = `  ${new Date(at).toLocaleString('sv')}  ${summary.replaceAll('\n', '\n    ')}\n`;
    const lastLines = output?.trim() ? output.trimEnd().split('\n').slice(-12) : [];
    return line + lastLines.map((text) => `      | ${text}\n`).join('');
  });
  return [
    `${headline(story)}\n`,
    branch === null ? '' : `Branch ${branch}, landing on ${laneBranch ?? ''}.\n`,
    pullRequest === null ? '' : `Pull request: ${pullRequest}\n`,
    block(
      'Gates',
      columns(gates.map(({ name, result, reason }) => [`  ${name}`, result, reason.replace(/\s+/g, ' ')])),
    ),
    block(
      'Verdicts',
      columns(
        reviews.map(({ name, reviewer, verdict, total }) => [
          `  ${name}`,
          reviewer,
          verdict,
          total === null ? '' : `${total}/10`,
        ]),
      ),
    ),
    block(
      'Spend',
      columns(
        [...Object.entries(spendByRole), ['total', story.spend] as const].map(([role, spend]) => [
          `  ${role}`,
          describeCost({ ...spend, usd: spend.usd ?? 0 }),
        ]),
      ),
    ),
    block('Trail', trail.join('')),
  ].join('');
}
