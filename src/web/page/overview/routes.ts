import { Hono } from 'hono';
import type { Instance } from '../../../app/instance.ts';
import { unreadTickets } from '../../../app/unread-tickets.ts';
import type { Daemon } from '../../../engine/daemon.ts';
import { rowOfTicket } from '../../../reports/overview.ts';
import { laneOf } from '../../../run/lane-choice.ts';
import { dashboardOf, entryOf, type Dashboard, type Entry } from '../../dashboard.ts';
import { trendsOf } from '../../trends.ts';
import { waitsIn } from '../../waits.ts';
import { agentsOn } from '../agents.ts';
import { surroundOf } from '../surround.ts';
import { listPage, ListQuery, type Listed, type State } from './list.ts';
import { overviewPage } from './page.ts';

export function overviewRoutes(instance: Instance, daemon: Pick<Daemon, 'outlook'>): Hono {
  const { engine, assembly } = instance;
  const trends = trendsOf(engine);
  const waitingSince = waitsIn(engine.store);
  const dashboardNow = (): Promise<Dashboard> =>
    dashboardOf(engine, daemon.outlook, assembly().monitor.activities.all);

  return new Hono()
    .get('/', async (c) => {
      const { loaded, monitor } = assembly();
      const dashboard = await dashboardNow();
      const now = engine.clock.now();
      const waits = await Promise.all(
        dashboard.needsPerson.map(async (entry) => ({
          entry,
          waitedMs: entry.run ? now - (await waitingSince(entry.run)) : 0,
        })),
      );
      return c.html(
        overviewPage({
          dashboard,
          waits: waits.toSorted((a, b) => b.waitedMs - a.waitedMs),
          trends: await trends(),
          surround: await surroundOf(instance, dashboard),
          polledAt: monitor.polls.succeededAt,
          ticketUsd: loaded.config.limits.ticketUsd,
          agentsOn: (key) => agentsOn(instance, key),
        }),
      );
    })
    .get('/tickets', async (c) => {
      const dashboard = await dashboardNow();
      const tickets = await allTickets(instance, dashboard);
      const query = ListQuery.parse(c.req.query());
      return c.html(
        listPage(tickets, query, engine.setup().rules.lanes, await surroundOf(instance, dashboard)),
      );
    });
}

/** Newest first. Those that have no run yet are the newest. */
async function allTickets({ engine, assembly }: Instance, dashboard: Dashboard): Promise<Listed[]> {
  const { tracker, services } = assembly();
  const runs = await engine.store.runs();
  const unread = tracker.editor ? await unreadTickets(tracker, runs) : [];
  const inState = (state: State, entries: Entry[]): Listed[] => entries.map((entry) => ({ ...entry, state }));
  // Of two entries for one ticket, the later one knows more.
  const all: Listed[] = [
    ...runs.map((run): Listed => ({
      ...entryOf(run),
      state: run.position.state === 'finished' ? 'finished' : 'aside',
    })),
    ...unread.map((ticket): Listed => ({
      ...rowOfTicket(ticket),
      summary: services.redact(ticket.summary),
      lane: laneOf(ticket.labels, engine.setup().rules.lanes),
      run: null,
      state: ticket.status === null ? 'aside' : 'queue',
    })),
    ...inState(
      'resting',
      dashboard.resting.filter(({ run }) => run?.position.state === 'waiting'),
    ),
    ...inState('queue', dashboard.queued),
    ...inState('working', dashboard.working),
    ...inState('needs', dashboard.needsPerson),
  ];
  const createdAt = ({ run }: Listed): number => run?.createdAt ?? Number.MAX_SAFE_INTEGER;
  return [...new Map(all.map((ticket) => [ticket.key, ticket])).values()].toSorted(
    (a, b) => createdAt(b) - createdAt(a) || b.key.localeCompare(a.key, 'en', { numeric: true }),
  );
}
