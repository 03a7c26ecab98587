import { Hono, type Context } from 'hono';
import { etag } from 'hono/etag';
import * as z from 'zod';
import type { Instance } from '../../app/instance.ts';
import type { Daemon } from '../../engine/daemon.ts';
import { redactComment } from '../../redaction/redact-outside.ts';
import { nowIn } from '../../reports/overview.ts';
import { flowOf } from '../../run/steering/rules.ts';
import type { Ticket } from '../../run/ticket.ts';
import { dashboardOf } from '../dashboard.ts';
import { healthOf } from '../health.ts';
import type { Html } from '../layout.ts';
import { HOW_TO_SIGN_IN } from '../sign-in.ts';
import { trendsOf } from '../trends.ts';
import { agentAtWork } from './agents.ts';
import { diffsOf } from './diff.ts';
import { overviewPage, ROWS_SHOWN } from './overview.ts';
import { refusal, ticketPath } from './parts.ts';
import { SCRIPT } from './script.ts';
import { approvalDue } from './steering.ts';
import { ICON, STYLE } from './style.ts';
import { ticketPage, unreadPage } from './ticket.ts';

const Form = z.object({ text: z.string().trim().catch(''), seen: z.string().catch('') });

export function pageRoutes(
  instance: Instance,
  daemon: Pick<Daemon, 'outlook' | 'wake'>,
  maySteer: (c: Context) => Promise<boolean>,
): Hono {
  const { engine, assembly } = instance;
  const { store, clock, setup } = engine;
  const trends = trendsOf(engine);
  const diffOf = diffsOf(engine.signal);

  const agentsOn = (key: string): Html[] =>
    [...assembly().monitor.agents]
      .filter((agent) => agent.key === key)
      .map((agent) => agentAtWork(agent, setup().redact, clock.now()));
  const localTicket = async (key: string): Promise<Ticket | null> =>
    assembly().loaded.config.tracker.kind === 'local' ? assembly().tracker.read(key) : null;
  const setPaused = async (c: Context, paused: boolean): Promise<Response> => {
    await store.setPaused(paused);
    daemon.wake();
    return c.redirect('/', 303);
  };

  return new Hono()
    .use(etag(), (c, next) => {
      c.header('Cache-Control', 'private, no-cache');
      return next();
    })
    .get('/assets/page.css', (c) => c.body(STYLE, 200, { 'Content-Type': 'text/css; charset=utf-8' }))
    .get('/assets/live.js', (c) => c.body(SCRIPT, 200, { 'Content-Type': 'text/javascript; charset=utf-8' }))
    .get('/assets/icon.svg', (c) => c.body(ICON, 200, { 'Content-Type': 'image/svg+xml' }))

    .get('/', async (c) => {
      const { loaded, monitor } = assembly();
      const dashboard = await dashboardOf(engine, daemon.outlook, monitor.activities.all);
      for (const entry of dashboard.queued.slice(0, ROWS_SHOWN))
        entry.summary ||= setup().redact((await localTicket(entry.key))?.summary ?? '');
      return c.html(
        overviewPage({
          trends: await trends(),
          dashboard,
          health: await healthOf(instance),
          polledAt: monitor.polls.succeededAt,
          ticketUsd: loaded.config.limits.ticketUsd,
          hasForm: loaded.config.doors.form,
          agentsOn,
        }),
      );
    })
    .post('/pause', (c) => setPaused(c, true))
    .post('/resume', (c) => setPaused(c, false))

    .get('/tickets/:key', async (c) => {
      const { services, monitor } = assembly();
      const ticket = await localTicket(c.req.param('key'));
      const key = ticket?.key ?? c.req.param('key').toUpperCase();
      const known = ticket ?? daemon.outlook.noticed.find((job) => job.key === key);
      const run = await (known ? store.run(known.id) : store.runByKey(key));
      if (run) {
        const diff = await diffOf(services, run);
        const now = await nowIn(store, clock.now(), monitor.activities.all);
        return c.html(
          await ticketPage({
            services,
            rules: setup().rules,
            run,
            ticket,
            diff,
            now,
            agents: agentsOn(run.key),
            maySteer: await maySteer(c),
          }),
        );
      }
      return known ? c.html(unreadPage(key, ticket, services.redact)) : c.notFound();
    })
    .get('/tickets/:key/files/:name', async (c) => {
      const run = await store.runByKey(c.req.param('key'));
      const text = run && (await store.artefact(run.id, c.req.param('name')));
      return text === null ? c.notFound() : c.text(text);
    })

    .post('/tickets/:key/:act{approve|comment}', async (c) => {
      const { key, act } = c.req.param();
      const back = ticketPath(key);
      const { tracker, loaded } = assembly();
      if (loaded.config.tracker.kind !== 'local')
        return c.html(refusal('Not from here', 'Approve and comment in the tracker.', back), 403);
      if (!(await maySteer(c))) return c.html(refusal('Not signed in', HOW_TO_SIGN_IN, back), 403);
      const ticket = await tracker.read(key);
      if (!ticket) return c.notFound();
      const { text, seen } = Form.parse(Object.fromEntries(new URLSearchParams(await c.req.text())));

      if (act === 'approve') {
        const run = await store.run(ticket.id);
        if (!run || approvalDue(flowOf(setup().rules, run), run)?.id !== seen)
          return c.html(
            refusal('Not approved', 'The ticket has moved on since you read it. Read it again.', back),
            409,
          );
      } else if (text === '') return c.html(refusal('Not added', 'The comment is empty.', back), 400);

      const body =
        act === 'approve' ? '@agent approve' : redactComment(text.replaceAll('\r\n', '\n'), setup().redact);
      await tracker.comment(ticket.key, body);
      daemon.wake();
      return c.redirect(back, 303);
    });
}
