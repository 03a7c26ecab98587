import { openStore } from '../../adapters/open-store.ts';
import { UsageError } from '../../basics/errors.ts';
import { loadConfig } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import {
  overviewOf,
  rowOfTicket,
  storyOf,
  type Overview,
  type Row,
  type Story,
} from '../../reports/overview.ts';
import { describeCost, dollars } from '../../run/spend.ts';
import { columns, EXIT, printable, type Terminal } from '../terminal.ts';

export async function status(
  terminal: Terminal,
  configFile: string,
  { key, json }: { key: string | undefined; json: boolean },
): Promise<number> {
  const { config } = await loadConfig(configFile, terminal.env);
  const store = await openStore(config, 'read');
  const print = (value: unknown, text: string): void =>
    void terminal.stdout.write(json ? `${JSON.stringify(value, null, 2)}\n` : printable(text));
  try {
    const runs = await store.runs();
    const unseen = await unseenTickets(terminal, config, new Set(runs.map(({ id }) => id)));
    if (key === undefined) {
      const overview = await overviewOf(store, config, { runs, unseen, now: Date.now() });
      print(overview, overviewText(overview));
      return EXIT.ok;
    }
    const wanted = key.trim().toUpperCase();
    const run = await store.runByKey(wanted);
    const row = unseen.find((ticket) => ticket.key === wanted);
    if (run) {
      const story = await storyOf(store, run);
      print(story, storyText(story));
    } else if (row) print(row, `${headline(row)}\n`);
    else throw new UsageError(`No ticket ${key} is known. "lanekeeper status" lists those that are.`);
    return EXIT.ok;
  } finally {
    await store.close();
  }
}

/** With the local tracker there is no other board, so tickets that no daemon has seen yet are listed too. */
async function unseenTickets({ signal }: Terminal, config: Config, known: Set<string>): Promise<Row[]> {
  if (config.tracker.kind !== 'local') return [];
  const { createTracker } = await import('../../adapters/trackers/create-tracker.ts');
  const silent = (): void => undefined;
  const tracker = await createTracker(config.tracker, {
    stateDir: config.stateDir,
    signal,
    log: { debug: silent, info: silent, warn: silent, error: silent },
  });
  const rows: Row[] = [];
  for await (const { id } of tracker.search(null)) {
    const ticket = known.has(id) ? null : await tracker.read(id);
    if (ticket) rows.push(rowOfTicket(ticket));
  }
  return rows;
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
    `\nReported spend today: ${dollars(today.usd)} of ${dollars(today.ceilingUsd)}.${rows.some(([mark]) => mark === '!') ? ' ! marks what needs a person.' : ''}\n`,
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
    return output?.trim()
      ? line +
          output
            .trimEnd()
            .split('\n')
            .slice(-12)
            .map((text) => `      | ${text}\n`)
            .join('')
      : line;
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
