import { messageOf } from '../basics/errors.ts';
import type { Agenda } from './agenda.ts';
import type { Engine } from './setup.ts';

/** Tells running steps that their tickets have changed. Each reads its ticket, and a poll must not depend on that. */
export class Interruptions {
  readonly #engine: Engine;
  readonly #agenda: Agenda;
  /** Keys, by id. */
  readonly #untold = new Map<string, string>();
  readonly #telling = new Map<string, Promise<void>>();

  constructor(engine: Engine, agenda: Agenda) {
    this.#engine = engine;
    this.#agenda = agenda;
  }

  changed({ id, key }: { id: string; key: string }): void {
    if (!this.#agenda.slotOf(id)) return;
    this.#untold.set(id, key);
    this.#tell(id, key);
  }

  /** For those that could not be read, or that changed again while they were being read. */
  repeat(): void {
    for (const [id, key] of this.#untold) this.#tell(id, key);
  }

  async ended(): Promise<void> {
    await Promise.all(this.#telling.values());
  }

  #tell(id: string, key: string): void {
    if (this.#telling.has(id)) return;
    this.#untold.delete(id);
    const { signal, log } = this.#engine;
    const telling = this.#agenda
      .slotOf(id)
      ?.onChange?.()
      .catch((error: unknown) => {
        this.#untold.set(id, key);
        if (!signal.aborted)
          log.warn({ ticket: key, reason: messageOf(error) }, 'could not read a changed ticket');
      })
      .finally(() => this.#telling.delete(id));
    if (telling) this.#telling.set(id, telling);
  }
}
