import { Hono, type Context } from 'hono';
import * as z from 'zod';
import type { Instance } from '../../app/instance.ts';
import { withUnixLineEnds } from '../../basics/code-blocks.ts';
import { redactComment } from '../../redaction/redact-outside.ts';
import { flowOf, peoplesComments } from '../../run/steering/rules.ts';
import type { Ticket } from '../../run/ticket.ts';
import { formIn } from '../forms.ts';
import { actionsOn, COMMANDS } from './actions.ts';
import { refuse, type OnTicket } from './local-ticket.ts';

/** For a script's post, which does not say what its sender had seen. */
const DOUBLE_CLICK_MS = 1000;

const Posted = z.object({
  text: z.string().trim().transform(withUnixLineEnds).catch(''),
  seen: z.string().catch(''),
  /** The time of the newest comment that the page showed. */
  after: z.coerce.number().optional().catch(undefined),
});

/** The comment box and the buttons of a ticket's page. */
export function commandRoutes({ engine, assembly }: Instance, onTicket: OnTicket): Hono {
  const { store, clock, setup } = engine;
  const postedIn = async (c: Context): Promise<z.infer<typeof Posted>> =>
    Posted.parse(Object.fromEntries(await formIn(c.req.raw)));
  const wasSaid = ({ comments }: Ticket, body: string, after = clock.now() - DOUBLE_CLICK_MS): boolean =>
    peoplesComments(comments).some((said) => said.at > after && said.body === body);

  const routes = new Hono().post(
    '/:key/comment',
    onTicket(async (c, ticket) => {
      const { text, after } = await postedIn(c);
      if (text === '') return refuse(c, 400, 'Not added', 'The comment is empty.');
      const body = redactComment(text, setup().redact);
      if (!wasSaid(ticket, body, after)) await assembly().tracker.comment(ticket.key, body);
      return null;
    }),
  );
  for (const [name, command] of Object.entries(COMMANDS)) {
    const title = name === 'approve' ? 'Not approved' : 'Not done';
    routes.post(
      `/:key/${name}`,
      onTicket(async (c, ticket) => {
        const { text, seen, after } = await postedIn(c);
        const body = `${command} ${redactComment(text, setup().redact)}`.trim();
        if (wasSaid(ticket, body, after)) return null;
        const run = await store.run(ticket.id);
        // A second tab, or a script, may ask again for what still waits to be read.
        if (run && wasSaid(ticket, body, run.position.seen.comments.at)) return null;
        const offered = run ? actionsOn(flowOf(setup().rules, run), run, ticket) : [];
        const action = offered.find((one) => one.name === name && one.seen === seen);
        if (!action)
          return refuse(
            c,
            409,
            title,
            'Nothing was done, because the ticket has moved on since you read it. Read it again.',
          );
        if (action.asks?.isRequired && text === '') return refuse(c, 400, title, 'Give a reason.');
        await assembly().tracker.comment(ticket.key, body);
        return null;
      }),
    );
  }
  return routes;
}
