import { isBackingOff } from '../basics/backoff.ts';
import { isOutage, messageOf, NotNow, ServiceError } from '../basics/errors.ts';
import { StaleLease } from '../ports/store.ts';
import { redactMessage } from '../redaction/redact-outside.ts';
import { afterFault, afterOutage } from '../run/fault.ts';
import { currentStage } from '../run/flow.ts';
import { asFound, isGone } from '../run/gone.ts';
import { FROM_A_BACKUP, isFromNewerRelease, recover } from '../run/record.ts';
import { changed, type Run } from '../run/run.ts';
import { addSpend, spendBeyond } from '../run/spend.ts';
import { adopt } from '../run/steering/adopt.ts';
import { flowOf } from '../run/steering/rules.ts';
import { steer } from '../run/steering/steer.ts';
import type { Ticket } from '../run/ticket.ts';
import { putAsideAsGone } from './absent.ts';
import { HeldRun } from './held-run.ts';
import { runMeanwhile } from './meanwhile.ts';
import { project, sendAlerts, sendNotices } from './projection.ts';
import { OutsideQuery, type QueryMatches } from './query-matches.ts';
import { readTicket } from './read-ticket.ts';
import { runStep, type Slot } from './run-step.ts';
import type { Engine } from './setup.ts';

/** Far more than any run needs. It ends a loop that a misbehaving tracker could otherwise keep going. */
const READS_WITHOUT_A_STEP = 25;

/** Most steps of a flow have nothing to do for a given ticket, so steps within this time share one read of it. */
const FRESH_MS = 50;

/**
 * Reads one ticket and works on it until it waits or stops. It can be cut short anywhere and called again.
 * Throws when it should be repeated later; a fault of the ticket's own is stored on its run instead. Gives
 * whether the ticket has use for a spare slot.
 */
export async function reconcile(
  engine: Engine,
  matches: QueryMatches,
  id: string,
  slot: Slot,
): Promise<boolean> {
  const held = await hold(engine, id);
  if (!held) return false;
  for (;;) {
    try {
      return await work(engine, matches, held, slot);
    } catch (error) {
      if (engine.signal.aborted || error instanceof StaleLease) throw error;
      const reason = redactMessage(messageOf(error), engine.setup().redact, held.run.keys);
      if (isOutage(error) || error instanceof NotNow) {
        await held.commit(afterOutage(held.run, reason), [{ kind: 'postponed', summary: reason }]);
        throw error;
      }
      const { rules, faultLimit, pollIntervalMs } = engine.setup();
      const faultRules = { limit: faultLimit, pollIntervalMs };
      const next = afterFault(flowOf(rules, held.run), held.run, reason, faultRules, engine.clock.now());
      engine.log.debug({ ticket: next.key, err: error }, 'fault');
      await held.commit(next, [{ kind: 'fault', summary: reason }]);
      if (next.position.trouble !== null) return false;
    }
  }
}

async function hold(engine: Engine, id: string): Promise<HeldRun | null> {
  const { store, clock } = engine;
  if ((await store.summaries([id])).length === 0) {
    const ticket = await readTicket(engine, id);
    if (ticket && isFromNewerRelease(ticket.record)) {
      throw new ServiceError(
        'tracker',
        'permanent',
        `${ticket.key} is run by a newer Lanekeeper. Upgrade this one.`,
      );
    }
    const run = ticket && adopt(ticket, engine.setup().rules, clock.now());
    if (!run) return null;
    const held = new HeldRun(engine, await store.claim(id), run);
    const summary =
      run.position.sequence > 0 ? 'Resumed from the record on the ticket' : 'Picked up the ticket';
    await held.save(run, [{ kind: 'adopted', summary }], { recordedSpend: run.budget.spend });
    return held;
  }
  const lease = await store.claim(id);
  const run = await store.run(id);
  if (!run) return null;
  const held = new HeldRun(engine, lease, run);
  if (isGone(run)) {
    // A search may go on showing a deleted ticket for a while.
    if (!(await readTicket(engine, id))) return null;
    await held.commit(asFound(run), [{ kind: 'found', summary: 'The ticket can be read again' }]);
  }
  if (held.run.position.seen.revision === FROM_A_BACKUP) await catchUp(engine, held);
  return held;
}

/** Our own moves since the backup would otherwise be taken for a person's. At no other time does the record outrank the store. */
async function catchUp(engine: Engine, held: HeldRun): Promise<void> {
  const ticket = await readTicket(engine, held.run.id);
  const run = ticket && recover(ticket, engine.setup().rules.flowNamed);
  if (!run) return;
  const extra = { recordedSpend: run.budget.spend };
  if (run.position.sequence <= held.run.position.sequence) {
    // A call that a person cut short is paid for, though no step has finished.
    const spend = addSpend(held.run.budget.spend, spendBeyond(run.budget.spend, held.run.budget.spend));
    return held.commit(changed(held.run, { budget: { spend } }), [], extra);
  }
  const summary = 'Resumed from the record on the ticket, which is newer than the backup';
  await held.save(run, [{ kind: 'adopted', summary }], extra);
}

async function work(engine: Engine, matches: QueryMatches, held: HeldRun, slot: Slot): Promise<boolean> {
  let waitedOn: string | null = null;
  let fresh: Ticket | null = null;
  let readAt = 0;
  let hasPrepared = false;
  const startedAt = held.run.position.sequence;
  for (let reads = 0; reads < READS_WITHOUT_A_STEP; reads++) {
    engine.signal.throwIfAborted();
    const { rules, tracker, pollIntervalMs } = engine.setup();
    if (!fresh) readAt = engine.clock.now();
    const ticket: Ticket | null = fresh ?? (await readTicket(engine, held.run.id));
    if (!ticket) return putAsideAsGone(held).then(() => false);
    await takeIn(engine, held, ticket);

    const { run } = held;
    const { trouble, sideStep, state, sequence } = run.position;
    if (isBackingOff(trouble?.notBefore ?? 0, engine.clock.now(), pollIntervalMs))
      return held.commit(seenAt(held, ticket)).then(() => false);
    const stage = currentStage(flowOf(rules, run), run);
    const step = sideStep ?? stage?.step;
    if (step !== undefined && !(await matches.holds(ticket, tracker))) throw new OutsideQuery(ticket.key);
    fresh = await project(engine, held, ticket);
    if (!fresh) continue;
    await sendNotices(engine, held);

    const hasWaited = state === 'waiting' && sideStep === null && waitedOn === ticket.revision;
    if (step === undefined || hasWaited) {
      await sendAlerts(engine, held);
      await held.commit(changed(seenAt(held, ticket), { position: { trouble: null } }));
      if (stage?.meanwhile === undefined || hasPrepared) return false;
      // After other work, the slot may be wanted by now.
      if (!slot.isSpare || held.run.position.sequence !== startedAt) return true;
      hasPrepared = await runMeanwhile(engine, held, { step: stage.meanwhile, ticket, slot });
      if (!hasPrepared || held.run.position.outbox.length === 0) return !hasPrepared;
      fresh = null;
      continue;
    }
    await runStep(engine, matches, held, { step, ticket, slot });
    waitedOn = sideStep === null ? ticket.revision : null;
    reads = 0;
    const ageMs = engine.clock.now() - readAt;
    if (
      ageMs < 0 ||
      ageMs > FRESH_MS ||
      held.run.position.state !== 'active' ||
      held.run.position.sequence === sequence
    )
      fresh = null;
  }
  throw new ServiceError(
    'tracker',
    'permanent',
    `${held.run.key} does not keep the status that it is moved to.`,
  );
}

async function takeIn(engine: Engine, held: HeldRun, ticket: Ticket): Promise<void> {
  const [{ seen }, { trail }] = [held.run.position, held.run.history];
  const steered = steer(held.run, ticket, engine.setup().rules);
  const moved = seen.statusName !== ticket.statusName;
  await held.commit(steered, [
    ...(moved ? [{ kind: 'moved', summary: `${seen.statusName} → ${ticket.statusName}` }] : []),
    ...(steered.history.trail === trail
      ? []
      : [{ kind: 'steered', summary: steered.history.trail.at(-1) ?? '' }]),
  ]);
}

function seenAt({ run }: HeldRun, { revision }: Ticket): Run {
  return changed(run, { position: { seen: { ...run.position.seen, revision } } });
}
