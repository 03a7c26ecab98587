/** Lets work that shares a name take turns, within one process. */
export class NamedLocks {
  readonly #last = new Map<string, Promise<unknown>>();

  async take<T>(name: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const mine = (this.#last.get(name) ?? Promise.resolve()).then(() => {
      signal.throwIfAborted();
      return work();
    });
    const ended = mine.catch(() => undefined);
    this.#last.set(name, ended);
    try {
      return await mine;
    } finally {
      if (this.#last.get(name) === ended) this.#last.delete(name);
    }
  }
}
