import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { LRUCache } from 'lru-cache';
import { openDoors } from '../app/doors.ts';
import type { Instance } from '../app/instance.ts';
import { messageOf, ServiceError } from '../basics/errors.ts';
import type { Daemon } from '../engine/daemon.ts';
import { admitOperators, checkHost, strictHeaders } from './access.ts';
import { dashboardOf } from './dashboard.ts';
import { formRoutes } from './doors/form.ts';
import { webhookRoutes } from './doors/webhooks.ts';
import { healthOf } from './health.ts';
import { METRICS_TYPE, metricsOf } from './metrics.ts';
import { refusal } from './page/parts.ts';
import { pageRoutes } from './page/routes.ts';
import type { SignIn } from './sign-in.ts';

/** Order matters: a route is guarded by what stands above it. */
export function appFor(instance: Instance, daemon: Pick<Daemon, 'wake' | 'outlook'>, signIn: SignIn): Hono {
  const { engine, assembly } = instance;
  const atStart = assembly().loaded.config.http?.token;
  // The listener stays where it is until a restart, so a reload may change its token but not remove it.
  const token = (): string | undefined => assembly().loaded.config.http?.token ?? atStart;
  const door = openDoors(instance, daemon);
  const metrics = metricsOf(assembly().monitor);
  // A tracker's search takes a moment to show a new ticket, and the form goes to its page at once.
  const justFiled = new LRUCache<string, string>({ max: 100 });

  return new Hono()
    .use(strictHeaders())
    .route('/hooks', webhookRoutes(door))
    .all('/hooks/*', (c) => c.text('There is no such webhook.\n', 404))
    .use(checkHost(token))
    .get('/healthz', async (c) => {
      const { problem } = await healthOf(instance);
      return problem === null ? c.json({ status: 'ok' }) : c.json({ status: 'failing', problem }, 503);
    })
    .use(admitOperators(token))
    .get('/metrics', async (c) =>
      c.body(await metrics(await dashboardOf(engine, daemon.outlook, [])), 200, {
        'Content-Type': METRICS_TYPE,
      }),
    )
    .route(
      '/submit',
      formRoutes(door, (key, summary) => justFiled.set(key, summary)),
    )
    .route('/', signIn.routes)
    .route(
      '/',
      pageRoutes(instance, daemon, {
        maySteer: async (c) => token() !== undefined || signIn.isSignedIn(c),
        justFiled: (key) => justFiled.get(key),
      }),
    )
    .notFound((c) => c.html(refusal('Not found', 'There is nothing at this address.'), 404))
    .onError((error, c) => {
      if (error instanceof HTTPException) return error.getResponse();
      const reason = engine.setup().redact(messageOf(error));
      if (!engine.signal.aborted) engine.log.warn({ path: c.req.path, reason }, 'request failed');
      // Anyone can reach a webhook's address.
      const said = c.req.path.startsWith('/hooks') ? 'The reason is in the log.' : reason;
      return c.html(refusal('That did not work', said), error instanceof ServiceError ? 503 : 500);
    });
}
