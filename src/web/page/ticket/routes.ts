import { Hono, type Context } from 'hono';
import type { Instance } from '../../../app/instance.ts';
import type { Daemon } from '../../../engine/daemon.ts';
import { nowIn } from '../../../reports/overview.ts';
import { agentsOn } from '../agents.ts';
import { surroundOf } from '../surround.ts';
import { diffsOf } from './diff-source.ts';
import { ticketPage, unreadPage, type PageView } from './page.ts';
import { pullRequestPage } from './pull-request.ts';

export interface Visitor {
  maySteer: (c: Context) => Promise<boolean>;
  /** The summary of a ticket that the form has filed lately. */
  justFiled: (key: string) => string | undefined;
}

export function ticketRoutes(instance: Instance, daemon: Pick<Daemon, 'outlook'>, visitor: Visitor): Hono {
  const { engine, assembly } = instance;
  const { store, clock, setup, signal } = engine;
  const diffOf = diffsOf(signal);

  return new Hono()
    .get('/:key', async (c) => {
      const { services, monitor, tracker } = assembly();
      const key = c.req.param('key').toUpperCase();
      const ticket = tracker.editor ? await tracker.read(key) : null;
      const known = ticket ?? daemon.outlook.noticed.find((job) => job.key === key);
      const run = await (known ? store.run(known.id) : store.runByKey(key));
      const view: PageView = {
        services,
        ticket,
        surround: await surroundOf(instance),
        maySteer: await visitor.maySteer(c),
        showsAllComments: c.req.query('comments') === 'all',
        wasFiledBefore: c.req.query('filed') === 'before',
      };
      if (!run) {
        const summary = known?.summary ?? visitor.justFiled(key);
        return known || summary !== undefined ? c.html(unreadPage(key, summary ?? '', view)) : c.notFound();
      }
      return c.html(
        await ticketPage({
          ...view,
          run,
          rules: setup().rules,
          diff: await diffOf(services, run),
          now: await nowIn(store, clock.now(), monitor.activities.all),
          agents: agentsOn(instance, run.key),
        }),
      );
    })
    .get('/:key/files/:name', async (c) => {
      const run = await store.runByKey(c.req.param('key').toUpperCase());
      const text = run && (await store.artefact(run.id, c.req.param('name')));
      return text === null ? c.notFound() : c.text(text);
    })
    .get('/:key/pull-request', async (c) => {
      const run = await store.runByKey(c.req.param('key').toUpperCase());
      const known = run?.release.pullRequest;
      if (!run || !known?.url.startsWith('file:')) return c.notFound();
      const context = { ...assembly().services, run, signal };
      return c.html(await pullRequestPage(context, known.number, await surroundOf(instance)));
    });
}
