import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { Journal, NewEvent } from '../ports/journal.ts';
import type { Lease, RunEvent, Write } from '../ports/store.ts';
import { redactAll, redactOwn } from '../redaction/redact-all.ts';
import { Run } from '../run/run.ts';
import { startOfDay } from '../run/spend.ts';
import { RunFromStored, toStored } from '../run/stored.ts';
import type { Engine } from './setup.ts';

const Fields = z.record(z.string(), z.unknown());

/**
 * A run under our lease, as last stored. Everything that is stored of it passes through here, and loses any token
 * that is still in it. It counts as our own text, so outside text must be redacted where it comes in.
 */
export class HeldRun {
  readonly #engine: Engine;
  readonly #lease: Lease;
  #run: Run;
  #saved: Run | null = null;

  constructor(engine: Engine, lease: Lease, run: Run) {
    this.#engine = engine;
    this.#lease = lease;
    this.#run = run;
  }

  get run(): Run {
    return this.#run;
  }

  /** All that a step may write before it ends. Adding nothing still checks the lease. */
  get journal(): Journal {
    const { store, clock } = this.#engine;
    const { id } = this.#run;
    return {
      add: async ({ events = [], ...write }) => {
        await this.#write(events, write);
      },
      events: () => store.events(id),
      artefact: (name) => store.artefact(id, name),
      pass: (passId) => store.pass(id, passId),
      spendByRole: () => store.spendByRole(id),
      usdToday: async () => (await store.spendSince(startOfDay(clock.now()))).usd,
    };
  }

  /** Writes nothing when the run is unchanged. */
  async commit(next: Run, events: NewEvent[] = [], extra: Write = {}): Promise<void> {
    if (!isDeepStrictEqual(next, this.#run)) await this.save(next, events, extra);
  }

  async save(next: Run, events: NewEvent[], extra: Write = {}): Promise<void> {
    const { setup, log } = this.#engine;
    const stored = toStored(next);
    // A step changes few fields, and the others have been redacted already.
    const saved = new Map<string, unknown>(Object.entries(this.#saved ? toStored(this.#saved) : {}));
    const fresh = Object.fromEntries(
      Object.entries(stored).filter(([name, value]) => saved.get(name) !== value),
    );
    const run = RunFromStored.parse({ ...stored, ...Fields.parse(redactAll(fresh, setup().redact)) });
    const written = await this.#write(events, { ...extra, run });
    this.#run = run;
    this.#saved = run;
    for (const { kind, summary } of written) log.info({ ticket: run.key, event: kind, summary }, 'progress');
  }

  async #write(added: NewEvent[], write: Write): Promise<RunEvent[]> {
    const { store, clock, setup } = this.#engine;
    const { redact } = setup();
    const events = added.map(({ kind, summary, data = {} }) => ({
      at: clock.now(),
      kind,
      summary: redactOwn(summary, redact),
      data: Fields.parse(redactAll(data, redact)),
    }));
    const artefacts = (write.artefacts ?? []).map(({ name, text }) => ({
      name,
      text: redactOwn(text, redact),
    }));
    await store.commit(this.#lease, { ...write, events, artefacts });
    return events;
  }
}
