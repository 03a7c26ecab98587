import { dollars, NO_SPEND } from '../run/spend.ts';
import type { CaseResult, Trial } from './figures.ts';
import type { Case } from './load-cases.ts';

export interface TrialPlan {
  cases: Case[];
  repeats: number;
  concurrency: number;
  /** No review starts once this much is spent. */
  ceilingUsd: number;
  perform: (subject: Case, signal: AbortSignal) => Promise<Trial>;
  report: (subject: Case, trial: Trial) => void;
}

/** Reviews every case. The first fault ends the reviews under way, and is thrown once they have stopped. */
export async function runTrials(plan: TrialPlan, outer: AbortSignal): Promise<CaseResult[]> {
  const { cases, repeats, ceilingUsd } = plan;
  const entries = cases.map((subject): { subject: Case; trials: Trial[] } => ({ subject, trials: [] }));
  const queue = Array.from({ length: repeats }, () => entries).flat();
  const failure = new AbortController();
  const signal = AbortSignal.any([outer, failure.signal]);
  let spentUsd = 0;

  async function work(): Promise<void> {
    for (let entry = queue.shift(); entry && !signal.aborted; entry = queue.shift()) {
      const trial =
        spentUsd < ceilingUsd ? await plan.perform(entry.subject, signal) : unaffordable(ceilingUsd);
      spentUsd += trial.spend.usd;
      entry.trials.push(trial);
      plan.report(entry.subject, trial);
    }
  }
  const workers = Math.min(plan.concurrency, queue.length);
  await Promise.all(
    Array.from({ length: workers }, () => work().catch((error: unknown) => failure.abort(error))),
  );
  signal.throwIfAborted();
  return entries.map(({ subject: { name, labelled, defect = null }, trials }) => {
    return { name, labelled, defect, trials };
  });
}

function unaffordable(ceilingUsd: number): Trial {
  const reason = `Not reviewed: this evaluation has spent ${dollars(ceilingUsd)} (limits.dayUsd).`;
  return { outcome: 'error', reason, gates: [], findings: [], spend: NO_SPEND, durationMs: 0 };
}
