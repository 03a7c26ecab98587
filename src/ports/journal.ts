import type { Spend } from '../run/spend.ts';
import type { CommandPass, RunEvent, Write } from './store.ts';

export type NewEvent = Omit<RunEvent, 'at' | 'data'> & { data?: RunEvent['data'] };

/** What one piece of work logs as it goes, whatever then becomes of it, and can read back. */
export interface Journal {
  add(entry: Pick<Write, 'artefacts' | 'call' | 'pass'> & { events?: NewEvent[] }): Promise<void>;
  events(): Promise<RunEvent[]>;
  artefact(name: string): Promise<string | null>;
  pass(id: string): Promise<CommandPass | null>;
  spendByRole(): Promise<Record<string, Spend>>;
  /** By all tickets together. */
  usdToday(): Promise<number>;
}
