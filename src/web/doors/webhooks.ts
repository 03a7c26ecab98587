import { Hono, type Context } from 'hono';
import type { Doors } from '../../config/doors.ts';
import type { Door } from '../../tickets/doors/door.ts';
import { isRefused } from '../../tickets/doors/folder.ts';
import { readGeneric } from '../../tickets/doors/hooks/generic.ts';
import { readGitHub } from '../../tickets/doors/hooks/github.ts';
import { isForm, NotGenuine, type Delivery, type Meaning } from '../../tickets/doors/hooks/hook.ts';
import { readJira } from '../../tickets/doors/hooks/jira.ts';
import { readSlack } from '../../tickets/doors/hooks/slack.ts';
import { limitBody } from './limit.ts';

type Sender = 'jira' | 'github' | 'slack' | 'generic';

interface Answer {
  status: 200 | 201 | 202 | 400;
  body: { text: string; key?: string; duplicate?: boolean } | { challenge: string };
}

/** The signature is the whole of these routes' access control. */
export function webhookRoutes(door: Door): Hono {
  const app = new Hono();

  function route<S extends Sender>(
    sender: S,
    read: (
      delivery: Delivery,
      config: Doors[S] & { secret: string },
      door: Door,
    ) => Meaning | Promise<Meaning>,
  ): void {
    const path: string = `/${sender}`;
    app.post(
      path,
      async (c, next) => (door.config()[sender].secret === undefined ? c.notFound() : next()),
      limitBody(),
      async (c) => {
        const delivery = await deliveryOf(c, door);
        const config = door.config()[sender];
        const { secret } = config;
        if (secret === undefined) return c.notFound();
        try {
          const { status, body } = await answer(door, () => read(delivery, { ...config, secret }, door));
          // Slack shows a person the text only with a 200, and sends an event again after anything else.
          if (sender !== 'slack') return c.json(body, status);
          return isForm(delivery) && 'text' in body
            ? c.json({ text: body.text, mrkdwn: false })
            : c.json(body);
        } catch (error) {
          if (error instanceof NotGenuine) return c.json({ text: error.message }, 401);
          throw error;
        }
      },
    );
  }

  route('jira', readJira);
  route('github', readGitHub);
  route('slack', readSlack);
  route('generic', readGeneric);
  return app;
}

async function deliveryOf({ req }: Context, door: Door): Promise<Delivery> {
  const body = Buffer.from(await req.arrayBuffer());
  return { header: (name) => req.header(name) ?? '', body, receivedAt: door.now() };
}

async function answer(door: Door, read: () => Meaning | Promise<Meaning>): Promise<Answer> {
  try {
    return await actOn(await read(), door);
  } catch (error) {
    if (!isRefused(error)) throw error;
    return { status: 400, body: { text: door.redact(error.message) } };
  }
}

async function actOn(meaning: Meaning, door: Door): Promise<Answer> {
  switch (meaning.kind) {
    case 'challenge':
      return { status: 200, body: { challenge: meaning.challenge } };
    case 'ignored':
      return { status: 200, body: { text: `Nothing was filed. ${meaning.reason}` } };
    case 'look':
      door.lookNow();
      return { status: 200, body: { text: 'Looking now.' } };
    case 'ticket': {
      const filed = await door.deliver(meaning.submission, meaning.deliveryId);
      if (!filed)
        return { status: 202, body: { text: 'Received. It will be filed when the tracker answers.' } };
      const text = `${filed.duplicate ? 'Already filed' : 'Filed'} as ${filed.key}.`;
      return { status: filed.duplicate ? 200 : 201, body: { text, ...filed } };
    }
  }
}
