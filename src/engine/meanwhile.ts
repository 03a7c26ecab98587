import { messageOf } from '../basics/errors.ts';
import { StaleLease } from '../ports/store.ts';
import { redactMessage } from '../redaction/redact-outside.ts';
import { changed } from '../run/run.ts';
import { flowOf } from '../run/steering/rules.ts';
import { steer } from '../run/steering/steer.ts';
import type { Ticket } from '../run/ticket.ts';
import type { HeldRun } from './held-run.ts';
import { readTicket } from './read-ticket.ts';
import type { Slot } from './run-step.ts';
import type { Engine } from './setup.ts';

/**
 * Runs the step that a waiting stage has for a spare slot. Only its deliveries are kept, and its failure is no fault:
 * whatever needs its work does that work again. False when it was cut short, for another ticket or by a person.
 */
export async function runMeanwhile(
  engine: Engine,
  held: HeldRun,
  { step, ticket, slot }: { step: string; ticket: Ticket; slot: Slot },
): Promise<boolean> {
  const { steps, rules, redact } = engine.setup();
  const { run, journal } = held;
  const controller = new AbortController();
  const { signal } = controller;
  const cutShort = (): void => controller.abort(engine.signal.reason);

  engine.signal.throwIfAborted();
  engine.signal.addEventListener('abort', cutShort);
  slot.giveWay = cutShort;
  slot.onChange = async () => {
    const latest = await readTicket(engine, run.id);
    // After an approval this very work is what the ticket needs next.
    if (latest && steer(run, latest, rules).position.stage === flowOf(rules, run).entries.approve)
      slot.giveWay = null;
    else if (latest?.revision !== ticket.revision) cutShort();
  };
  try {
    const confirm = async (): Promise<void> => signal.throwIfAborted();
    const { deliveries = [] } = await steps.run(step, {
      run,
      journal,
      ticket,
      slot: slot.number,
      signal,
      confirm,
    });
    await held.commit(changed(run, { position: { outbox: [...run.position.outbox, ...deliveries] } }));
  } catch (error) {
    if (engine.signal.aborted || error instanceof StaleLease) throw error;
    if (signal.aborted) return false;
    const summary = `${step} left for later: ${redactMessage(messageOf(error), redact, run.keys)}`;
    await journal.add({ events: [{ kind: 'meanwhile', summary }] });
  } finally {
    slot.onChange = slot.giveWay = null;
    engine.signal.removeEventListener('abort', cutShort);
  }
  return true;
}
