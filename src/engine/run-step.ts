import { Blocked, NotNow } from '../basics/errors.ts';
import type { NewEvent } from '../ports/journal.ts';
import { Overruled } from '../ports/steps.ts';
import { changed, type Run } from '../run/run.ts';
import { totalOf } from '../run/spend.ts';
import { flowOf } from '../run/steering/rules.ts';
import { overrules } from '../run/steering/steer.ts';
import { outcomeShown, type AnyResult } from '../run/step-result.ts';
import type { Ticket } from '../run/ticket.ts';
import { transition } from '../run/transition.ts';
import type { HeldRun } from './held-run.ts';
import type { QueryMatches } from './query-matches.ts';
import { readTicket } from './read-ticket.ts';
import type { Engine } from './setup.ts';

/** Where a ticket is being worked on. */
export interface Slot {
  number: number;
  /** Set while a step runs. The poller calls it when the ticket changes. */
  onChange: (() => Promise<void>) | null;
  /** Nothing else wanted it, so a `meanwhile` step may use it. */
  isSpare?: boolean;
  /** Set while such a step runs. It ends the step, for a ticket that wants the slot. */
  giveWay?: (() => void) | null;
}

/** Runs one step and stores its result. If a person interrupts the step, only its cost is stored. */
export async function runStep(
  engine: Engine,
  matches: QueryMatches,
  held: HeldRun,
  { step, ticket, slot }: { step: string; ticket: Ticket; slot: Slot },
): Promise<void> {
  const { steps, rules } = engine.setup();
  const { run, journal } = held;
  const controller = new AbortController();
  const { signal } = controller;
  const shutDown = (): void => controller.abort(engine.signal.reason);

  const readAgain = async (check: 'holds' | 'confirms'): Promise<void> => {
    const latest = await readTicket(engine, run.id);
    // The query may have been changed in the config since the step began.
    const { tracker } = engine.setup();
    if (latest && !overrules(run, latest, rules) && (await matches[check](latest, tracker))) return;
    controller.abort(new Overruled(`A person stepped in on ${run.key}.`));
  };
  const confirm = async (): Promise<void> => {
    try {
      await readAgain('confirms');
    } catch (error) {
      if (!(error instanceof NotNow)) throw error;
      // Abort through the signal, so that a step which handles a failed push itself also has to wait.
      controller.abort(error);
    }
    signal.throwIfAborted();
    await journal.add({});
  };

  const startedAt = engine.clock.now();
  let result: AnyResult;
  engine.signal.throwIfAborted();
  engine.signal.addEventListener('abort', shutDown);
  slot.onChange = () => readAgain('holds');
  try {
    result = await steps.run(step, { run, journal, ticket, slot: slot.number, signal, confirm });
  } catch (error) {
    await held.commit(await withSpend(held));
    if (signal.reason instanceof Overruled) return;
    if (!(error instanceof Blocked)) throw error;
    result = { kind: 'blocked', reason: error.message };
  } finally {
    slot.onChange = null;
    engine.signal.removeEventListener('abort', shutDown);
  }

  const next = transition(flowOf(rules, run), await withSpend(held), result);
  const isNews = result.kind !== 'waiting' || result.reason !== run.position.wait?.reason;
  const event = stepEvent(step, run.position.stage, result, engine.clock.now() - startedAt);
  await held.commit(next, isNews ? [event] : [], { artefacts: result.artefacts ?? [] });
  if (next.position.sequence !== run.position.sequence) await engine.receipts.clear(run.id);
}

/** Calls are recorded as they end, whatever becomes of the step, and the run carries their sum. */
async function withSpend({ run, journal }: HeldRun): Promise<Run> {
  return changed(run, { budget: { spend: totalOf(await journal.spendByRole()) } });
}

/** The line that a finished step leaves in the run's log. */
function stepEvent(step: string, stage: string | null, result: AnyResult, durationMs: number): NewEvent {
  const { verdict } = result;
  const detail = verdict?.reason ?? (result.kind === 'passed' ? result.trail : result.reason);
  const cause = result.kind === 'rejected' && { cause: result.cause };
  return {
    kind: 'step',
    summary: `${step} ${verdict?.result ?? result.kind}${detail ? `: ${detail}` : ''}`,
    data: { step, stage, outcome: outcomeShown(result), durationMs, ...cause, ...verdict },
  };
}
