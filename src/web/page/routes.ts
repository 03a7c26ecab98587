import { Hono, type Context } from 'hono';
import { etag } from 'hono/etag';
import type { Instance } from '../../app/instance.ts';
import type { Daemon } from '../../engine/daemon.ts';
import { assetRoutes } from '../assets.ts';
import { commandRoutes } from '../steering/commands.ts';
import { editingRoutes } from '../steering/editing.ts';
import { onLocalTicket } from '../steering/local-ticket.ts';
import { overviewRoutes } from './overview/routes.ts';
import { ticketRoutes, type Visitor } from './ticket/routes.ts';

export function pageRoutes(
  instance: Instance,
  daemon: Pick<Daemon, 'outlook' | 'wake'>,
  visitor: Visitor,
): Hono {
  const onTicket = onLocalTicket(instance, daemon, visitor.maySteer);
  const setPaused = async (c: Context, paused: boolean): Promise<Response> => {
    await instance.engine.store.setPaused(paused);
    daemon.wake();
    return c.redirect('/', 303);
  };

  return new Hono()
    .use(etag(), (c, next) => {
      c.header('Cache-Control', 'private, no-cache');
      return next();
    })
    .route('/assets', assetRoutes())
    .route('/', overviewRoutes(instance, daemon))
    .post('/pause', (c) => setPaused(c, true))
    .post('/resume', (c) => setPaused(c, false))
    .route('/tickets', ticketRoutes(instance, daemon, visitor))
    .route('/tickets', commandRoutes(instance, onTicket))
    .route('/tickets', editingRoutes(instance, onTicket));
}
