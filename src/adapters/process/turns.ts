import { untilSettled } from '../../basics/named-locks.ts';

interface Turn {
  isAlone: boolean;
  isRunning: boolean;
  wasShared: boolean;
  ended: Promise<unknown>;
}

/** Lets commands run side by side, except one that asks to be alone. It waits for those before it, and later ones for it. */
export class Turns {
  readonly #turns = new Set<Turn>();

  async take<T>(
    kind: 'shared' | 'alone',
    signal: AbortSignal,
    work: () => Promise<T>,
  ): Promise<T & { wasShared: boolean }> {
    const isAlone = kind === 'alone';
    const earlier = [...this.#turns].filter((other) => isAlone || other.isAlone);
    const working = untilSettled(Promise.allSettled(earlier.map(({ ended }) => ended)), signal).then(() => {
      for (const other of this.#turns) if (other.isRunning) other.wasShared = turn.wasShared = true;
      turn.isRunning = true;
      return work().finally(() => (turn.isRunning = false));
    });
    const turn: Turn = { isAlone, isRunning: false, wasShared: false, ended: working };
    this.#turns.add(turn);
    try {
      return { ...(await working), wasShared: turn.wasShared };
    } finally {
      this.#turns.delete(turn);
    }
  }
}
