import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { Lease, RunEvent, Write } from '../ports/store.ts';
import { redactAll, redactOwn } from '../redaction/redact-all.ts';
import { Run } from '../run/run.ts';
import type { Engine } from './setup.ts';

export type NewEvent = Omit<RunEvent, 'at' | 'data'> & { data?: RunEvent['data'] };

const Fields = z.record(z.string(), z.unknown());

/**
 * A run under our lease, as last stored. Everything that the engine stores passes through here, and loses any token
 * that is still in it. It counts as our own text, so outside text must be redacted where it comes in.
 */
export class HeldRun {
  readonly #engine: Engine;
  readonly lease: Lease;
  #run: Run;
  #saved: Run | null = null;

  constructor(engine: Engine, lease: Lease, run: Run) {
    this.#engine = engine;
    this.lease = lease;
    this.#run = run;
  }

  get run(): Run {
    return this.#run;
  }

  /** Writes nothing when the run is unchanged. */
  async commit(next: Run, added: NewEvent[] = [], extra: Write = {}): Promise<void> {
    if (isDeepStrictEqual(next, this.#run)) return;
    await this.save(next, added, extra);
  }

  async save(next: Run, added: NewEvent[], extra: Write = {}): Promise<void> {
    const { store, clock, log } = this.#engine;
    const { redact } = this.#engine.setup();
    const run = Run.parse({ ...next, ...Fields.parse(redactAll(this.#unstored(next), redact)) });
    const events = added.map(({ kind, summary, data = {} }) => ({
      at: clock.now(),
      kind,
      summary: redactOwn(summary, redact),
      data: Fields.parse(redactAll(data, redact)),
    }));
    const artefacts = (extra.artefacts ?? []).map(({ name, text }) => ({
      name,
      text: redactOwn(text, redact),
    }));
    await store.commit(this.lease, { ...extra, run, events, artefacts });
    this.#run = run;
    this.#saved = run;
    for (const { kind, summary } of events) log.info({ ticket: run.key, event: kind, summary }, 'progress');
  }

  /** A step changes few fields, and the others have been redacted already. */
  #unstored(next: Run): object {
    const saved = new Map(Object.entries(this.#saved ?? {}));
    return Object.fromEntries(Object.entries(next).filter(([name, value]) => saved.get(name) !== value));
  }
}
