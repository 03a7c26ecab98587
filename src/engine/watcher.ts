import { isOutage, messageOf } from '../basics/errors.ts';
import type { WaitState } from '../ports/steps.ts';
import type { RunSummary } from '../ports/store.ts';
import { currentStage } from '../run/flow.ts';
import { flowOf } from '../run/steering/rules.ts';
import type { Agenda } from './agenda.ts';
import type { Engine } from './setup.ts';

const MOST_POLLS_BETWEEN_CHECKS = 32;
/** A free check still takes time, since an adapter spaces out its requests. Other waits must not queue behind many. */
const FREE_CHECKS_PER_POLL = 10;

interface Timer {
  gap: number;
  pollsLeft: number;
  /** Set while its checks are free. The lowest has waited longest. */
  lastChecked?: number;
}

/** Checks what waiting runs wait on, such as a pull request, and puts a run on the agenda when that changes. */
export class Watcher {
  readonly #engine: Engine;
  readonly #agenda: Agenda;
  readonly #repeats: boolean;
  readonly #timers = new Map<string, Timer>();
  #watched: RunSummary[] = [];
  #awaited = new Set<string>();
  #checks = 0;

  constructor(engine: Engine, agenda: Agenda, { repeats }: { repeats: boolean }) {
    this.#engine = engine;
    this.#agenda = agenda;
    this.#repeats = repeats;
  }

  isAwaited(id: string): boolean {
    return this.#awaited.has(id);
  }

  /** Runs that wait for that ticket are checked at the next poll. */
  progressed(id: string): void {
    for (const run of this.#watched) if (run.waitsFor.includes(id)) this.#timers.delete(run.id);
  }

  /** The run has just been reconciled, which saw all that a check would, unless a ticket that it waits for moved on meanwhile. */
  reconciled(id: string): void {
    if (this.#watched.some((run) => run.id === id && run.waitsFor.length > 0)) this.#timers.delete(id);
    else this.#timers.set(id, { ...this.#timers.get(id), ...this.#timerFor(1) });
    this.progressed(id);
  }

  async check(): Promise<void> {
    const waiting = await this.#engine.store.unsettled('watch');
    const known = new Set(this.#watched.map(({ id }) => id));
    this.#watched = waiting;
    this.#awaited = new Set(this.#watched.flatMap(({ waitsFor }) => waitsFor));
    const watched = new Set(this.#watched.map(({ id }) => id));
    for (const id of this.#timers.keys()) if (!watched.has(id)) this.#timers.delete(id);

    // What a run waits for may have happened since it was reconciled, before anyone knew to tell it.
    for (const { id, waitsFor } of this.#watched)
      if (!known.has(id) && waitsFor.length > 0) this.#timers.delete(id);
    for (const timer of this.#timers.values()) timer.pollsLeft--;

    let freeLeft = this.#repeats ? FREE_CHECKS_PER_POLL : Infinity;
    for (const run of this.#watched.toSorted((a, b) => this.#placeOf(a) - this.#placeOf(b))) {
      if (freeLeft === 0) break;
      const timer = this.#timers.get(run.id) ?? { gap: 0.5, pollsLeft: 0 };
      if (timer.pollsLeft > 0 || this.#agenda.slotOf(run.id)) continue;
      // Set before the check, which may throw.
      const next = this.#timerFor(Math.min(timer.gap * 2, MOST_POLLS_BETWEEN_CHECKS));
      this.#timers.set(run.id, next);
      const { free, isBusy } = await this.#watch(run);
      if (!free) continue;
      Object.assign(next, this.#timerFor(1), { lastChecked: ++this.#checks });
      freeLeft = isBusy && this.#repeats ? 0 : freeLeft - 1;
    }
  }

  /** Runs with a back-off or a ticket to wait for go first, then those not yet seen, then the rest in turn. */
  #placeOf({ id, waitsFor }: RunSummary): number {
    const timer = this.#timers.get(id);
    return timer?.lastChecked ?? (timer || waitsFor.length > 0 ? -1 : 0);
  }

  #timerFor(gap: number): Timer {
    return { gap, pollsLeft: this.#repeats ? gap : Infinity };
  }

  async #watch(summary: RunSummary): Promise<Omit<WaitState, 'seen'>> {
    const { store, setup, signal, log } = this.#engine;
    const { steps, rules } = setup();
    try {
      const run = await store.run(summary.id);
      const stage = run && currentStage(flowOf(rules, run), run);
      if (!run?.position.wait || !stage) return { free: true };
      const { seen, ...cost } = await steps.watch(stage.step, run, signal);
      if (seen === run.position.wait.seen) return cost;
      this.#agenda.add(summary);
      // A push to the base changes every pull request, and reconciling them must not take all the slots.
      return this.#agenda.isFull ? { ...cost, isBusy: true } : cost;
    } catch (error) {
      signal.throwIfAborted();
      log.warn({ ticket: summary.key, reason: messageOf(error) }, 'could not check what a ticket waits on');
      // The step will meet the same fault, and the run can count it.
      if (!isOutage(error)) this.#agenda.add(summary);
      return { free: false };
    }
  }
}
