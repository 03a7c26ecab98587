/** Lets work that shares a name take turns, within one process. */
export class NamedLocks {
  readonly #last = new Map<string, Promise<unknown>>();

  async take<T>(name: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const before = this.#last.get(name);
    const mine = untilSettled(before ?? Promise.resolve(), signal).then(work);
    const ended = Promise.allSettled([before, mine]).then(() => {
      if (this.#last.get(name) === ended) this.#last.delete(name);
    });
    this.#last.set(name, ended);
    return mine;
  }
}

/** Throws the signal's reason as soon as it is aborted. */
export async function untilSettled(work: Promise<unknown>, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  await new Promise<void>((resolve) => {
    const end = (): void => {
      signal.removeEventListener('abort', end);
      resolve();
    };
    signal.addEventListener('abort', end);
    work.then(end, end);
  });
  signal.throwIfAborted();
}
