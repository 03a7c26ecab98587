import { isDeepStrictEqual } from 'node:util';
import { isOutage, messageOf, ServiceError } from '../basics/errors.ts';
import type { Alert } from '../ports/alerts.ts';
import type { NewEvent } from '../ports/journal.ts';
import { redactMessage } from '../redaction/redact-outside.ts';
import { wantedStatus } from '../run/flow.ts';
import type { Delivery } from '../run/parts/position.ts';
import { isOutdated, recordOf } from '../run/record.ts';
import { changed, type Run } from '../run/run.ts';
import { flowOf } from '../run/steering/rules.ts';
import type { Ticket } from '../run/ticket.ts';
import type { HeldRun } from './held-run.ts';
import type { Engine } from './setup.ts';

/**
 * Makes the ticket show the run: attachments and comments, then the record, then the status, so that whatever
 * a status invites a person to read is already there. Gives the ticket as it now is, or null when it must
 * be read again.
 */
export async function project(engine: Engine, held: HeldRun, ticket: Ticket): Promise<Ticket | null> {
  const { tracker, rules } = engine.setup();
  const flow = flowOf(rules, held.run);

  const posts = held.run.position.outbox.filter((delivery) => !isAlert(delivery));
  const events: NewEvent[] = [];
  for (const post of posts) {
    events.push(await unlessHopeless(engine, held, () => deliver(engine, ticket, post)));
  }
  await held.commit(keeping(held, isAlert), events);

  const record = recordOf(flow, held.run);
  if (isOutdated(ticket.record, record)) {
    await unlessHopeless(engine, held, () => tracker.saveRecord(ticket, record));
  }

  const wanted = wantedStatus(flow, held.run);
  if (wanted === null || wanted === ticket.status) return posts.length > 0 ? null : { ...ticket, record };
  await tracker.ensureStatus(ticket, wanted);
  return null;
}

/** A notice that fails is given up, since waiting to send it again would hold up the person's answer. */
export async function sendNotices(engine: Engine, held: HeldRun): Promise<void> {
  for (const notice of held.run.position.outbox.filter((delivery) => delivery.kind === 'notice')) {
    const events = await announce(engine, notice).catch((error: unknown) => {
      engine.signal.throwIfAborted();
      return [undelivered(engine, held, error)];
    });
    await held.commit(
      keeping(held, (other) => !isDeepStrictEqual(other, notice)),
      events,
    );
  }
}

/** Alerts go last, so that a mail server that is down holds up nothing else. */
export async function sendAlerts(engine: Engine, held: HeldRun): Promise<void> {
  const events: NewEvent[] = [];
  const stillStopped = held.run.position.stop !== null;
  for (const alert of stillStopped ? held.run.position.outbox.filter(isAlert) : []) {
    events.push(...[await unlessHopeless(engine, held, () => announce(engine, alert))].flat());
  }
  await held.commit(
    keeping(held, () => false),
    events,
  );
}

function keeping({ run }: HeldRun, isKept: (delivery: Delivery) => boolean): Run {
  return changed(run, { position: { outbox: run.position.outbox.filter(isKept) } });
}

function isAlert(delivery: Delivery): delivery is Extract<Delivery, { kind: Alert['kind'] }> {
  return delivery.kind === 'alert' || delivery.kind === 'notice';
}

async function announce(engine: Engine, alert: Alert): Promise<NewEvent[]> {
  if ((await engine.setup().alerts.send(alert)) === 'unconfigured') return [];
  const what = alert.kind === 'alert' ? 'an alert' : 'a notice';
  return [{ kind: 'alerted', summary: `Sent ${what}: ${alert.subject}` }];
}

function undelivered(engine: Engine, { run }: HeldRun, error: unknown): NewEvent {
  const reason = redactMessage(messageOf(error), engine.setup().redact, run.keys);
  return { kind: 'undelivered', summary: `Not delivered: ${reason}` };
}

async function deliver(
  engine: Engine,
  ticket: Ticket,
  delivery: Exclude<Delivery, Alert>,
): Promise<NewEvent> {
  const { tracker } = engine.setup();
  switch (delivery.kind) {
    case 'attachment': {
      const text = await engine.store.artefact(ticket.id, delivery.name);
      if (text === null)
        throw new ServiceError('store', 'permanent', `${delivery.name} is not in the store.`);
      await tracker.ensureAttachment(ticket, { name: delivery.name, text });
      return { kind: 'attached', summary: `Attached ${delivery.name}`, data: { artefact: delivery.name } };
    }
    case 'comment':
      await tracker.ensureComment(ticket, delivery);
      return {
        kind: 'commented',
        summary: `${delivery.replaces ? 'Reported' : 'Commented'}: ${delivery.body.split('\n', 1).join('').replaceAll('**', '')}`,
      };
  }
}

/**
 * A permanently refused write is a fault, and eventually stops the run. After that it is skipped, or it would keep the
 * reason for the stop from ever being posted.
 */
async function unlessHopeless<T>(
  engine: Engine,
  held: HeldRun,
  write: () => Promise<T>,
): Promise<T | NewEvent> {
  try {
    return await write();
  } catch (error) {
    const { stop, state } = held.run.position;
    const isWorking = stop === null && (state === 'active' || state === 'waiting');
    if (isWorking || isOutage(error) || !(error instanceof ServiceError)) throw error;
    return undelivered(engine, held, error);
  }
}
