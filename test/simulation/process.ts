import { ServiceError, type Service } from '../../src/basics/errors.ts';
import { MINUTE } from './scheduler.ts';
import type { World } from './world.ts';

const WRITES = /^(ensure|save|push|delete|commit$|keep|clear|send|setTip)/;

/** Crashes matter most around writes, which are few among the calls. */
const WRITE_WEIGHT = 4;
const LOCAL_READ_WEIGHT = 0.2;
/** A disk fails less often than a network. */
const STORE_WEIGHT = 0.05;

type Place = Service | 'disk';

/** One life of the daemon. Every call that it makes waits its turn, and none has any effect once it is dead. */
export class Process {
  isAlive = true;
  readonly stopping = new AbortController();
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
  }

  /** Makes each synchronous method an adapter's call. */
  adapter(place: Place, methods: object, signal?: AbortSignal) {
    const adapter = {};
    for (const name in methods) {
      adapter[name] = (...args) => this.#call(place, name, () => methods[name](...args), signal);
    }
    return adapter;
  }

  /** Resolves after that long, or as soon as the signal aborts. */
  sleep(ms: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        signal.removeEventListener('abort', wake);
        if (this.isAlive) resolve();
      };
      signal.addEventListener('abort', wake);
      this.#world.scheduler.after(signal.aborted ? 0 : ms, wake);
    });
  }

  #call(place: Place, name: string, effect: () => unknown, signal?: AbortSignal): Promise<unknown> {
    const { scheduler, random } = this.#world;
    const isRemote = place !== 'disk' && place !== 'store';
    const latency = (): number => (isRemote ? random.between(10, 400) : random.between(0, 3));
    return new Promise((resolve, reject) => {
      scheduler.after(latency(), () => {
        if (!this.isAlive) return;
        if (signal?.aborted) return reject(signal.reason);
        const fault = this.#faultAt(place, name, isRemote);
        if (fault?.isEarly) return fault.strike(reject);
        let value: unknown;
        try {
          value = effect();
        } catch (error) {
          return reject(error);
        }
        if (fault) fault.strike(reject);
        else if (isRemote) scheduler.after(latency(), () => this.isAlive && resolve(value));
        else resolve(value);
      });
    });
  }

  #faultAt(place: Place, name: string, isRemote: boolean) {
    const world = this.#world;
    const { random, scenario } = world;
    if (!world.isTroubled) return null;
    // People act on their own time too, but seldom within the moment between two calls.
    if (isRemote && random.chance(scenario.meddling / 20)) world.people.act();

    const weight = WRITES.test(name) ? WRITE_WEIGHT : isRemote ? 1 : LOCAL_READ_WEIGHT;
    const crashes = random.chance(scenario.crashes * weight);
    const refuses = place !== 'disk' && random.chance(scenario.refusals * (isRemote ? 1 : STORE_WEIGHT));
    if (!crashes && !refuses) return null;
    const isEarly = random.chance(0.5);
    const when = `${isEarly ? 'before' : 'after'} ${place}.${name}`;
    const strike = (reject: (error: Error) => void): void => {
      if (crashes) return world.crash(when);
      const retryAfterMs = isEarly && random.chance(0.5) ? random.between(1000, 2 * MINUTE) : undefined;
      const message = `${isEarly ? (retryAfterMs ? '429' : '503') : 'No reply'} from ${place}.${name}`;
      world.trace.add(null, `FAULT ${message}`);
      if (place === 'store') world.oracle.budgets.interrupted();
      reject(new ServiceError(place, 'transient', message, { retryAfterMs }));
    };
    return { isEarly, strike };
  }
}
