import { setImmediate as yieldToOthers } from 'node:timers/promises';
import * as z from 'zod';
import type { Engine } from '../engine/setup.ts';
import type { RunEvent } from '../ports/store.ts';
import { stepWords } from '../reports/step-words.ts';
import type { Run } from '../run/run.ts';
import { DAY_MS, startOfDay, type Spend } from '../run/spend.ts';
import { WORK_LOST } from '../run/step-result.ts';
import { entryOf, type Entry } from './dashboard.ts';

export const TREND_DAYS = 14;
const FINISHED_SHOWN = 10;
/** However long the history, working out the trends takes at most a fiftieth of the daemon's time. */
const REST_PER_EFFORT = 50;

const StepData = z.object({
  step: z.string(),
  stage: z.string().nullable(),
  outcome: z.string(),
  durationMs: z.number(),
});
export type StepRecord = z.infer<typeof StepData> & { at: number };

export interface Trends {
  /** Oldest first, as is `merged`. */
  days: { at: number; passed: number; failed: number; escalations: number }[];
  /** The median of a ticket's working time there, slowest first. */
  stages: { name: string; medianMs: number }[];
  merged: { key: string; spend: Spend }[];
  lastFinished: Entry[];
}

interface Facts {
  sequence: number;
  lastAt: number;
  firstAttempt: { at: number; passed: boolean } | null;
  escalatedAt: number[];
  msByStage: Map<string, number>;
}

/** Leaves out a step that found its commits lost, since it judged nothing. */
export function stepsIn(events: RunEvent[]): StepRecord[] {
  return events.flatMap(({ kind, at, data }) => {
    const parsed = kind === 'step' && data.cause !== WORK_LOST ? StepData.safeParse(data) : null;
    return parsed?.success ? { ...parsed.data, at } : [];
  });
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

/** Reads a run's events again only when it has taken a step. */
export function trendsOf({ store, clock }: Pick<Engine, 'store' | 'clock'>): () => Promise<Trends> {
  let known = new Map<string, Facts>();
  let latest: Promise<Trends> | null = null;
  let freshUntil = 0;

  async function gather(): Promise<Trends> {
    const since = startOfDay(clock.now()) - (TREND_DAYS - 1) * DAY_MS;
    const startedAt = performance.now();
    const runs = await store.runs(since);
    const effortMs = performance.now() - startedAt;
    const tickets: (Facts & { run: Run })[] = [];
    const kept = new Map<string, Facts>();
    for (const run of runs) {
      let facts = known.get(run.id);
      if (facts?.sequence !== run.position.sequence) {
        facts = factsOf(run, stepsIn(await store.events(run.id)));
        await yieldToOthers();
      }
      kept.set(run.id, facts);
      if (facts.lastAt >= since) tickets.push({ ...facts, run });
    }
    known = kept;
    freshUntil = performance.now() + effortMs * REST_PER_EFFORT;
    return summarise(tickets, since);
  }

  return () => {
    if (latest && performance.now() < freshUntil) return latest;
    freshUntil = Infinity;
    latest = gather().catch((error: unknown) => {
      freshUntil = 0;
      throw error;
    });
    return latest;
  };
}

function factsOf({ position: { sequence } }: Run, steps: StepRecord[]): Facts {
  const msByStage = new Map<string, number>();
  for (const { step, durationMs } of steps) {
    const name = stepWords(step).label;
    msByStage.set(name, (msByStage.get(name) ?? 0) + durationMs);
  }
  return {
    sequence,
    lastAt: steps.at(-1)?.at ?? 0,
    firstAttempt: firstAttemptIn(steps),
    escalatedAt: steps.filter(isStop).map(({ at }) => at),
    msByStage,
  };
}

function isStop({ step }: StepRecord): boolean {
  return step.startsWith('escalate');
}

/** It passed if the first draft got through every gate, and the ticket never stopped or was sent back before its push. */
function firstAttemptIn(steps: StepRecord[]): Facts['firstAttempt'] {
  const written = steps.findIndex(({ step }) => step === 'implement');
  if (written < 0) return null;
  // A base that is red too costs no attempt.
  const decided = steps.findIndex(
    (record, index) =>
      index >= written &&
      (record.step === 'suite' || isStop(record) || ['rejected', 'blocked'].includes(record.outcome)) &&
      steps[index + 1]?.step !== 'awaitBase',
  );
  const decisive = steps[decided];
  if (!decisive) return null;
  const next = steps.slice(decided).find(({ step }) => step === 'implement' || step === 'publish');
  const passed = decisive.outcome === 'passed' && !steps.some(isStop) && next?.step !== 'implement';
  return { at: decisive.at, passed };
}

function summarise(tickets: (Facts & { run: Run })[], since: number): Trends {
  const attempts = tickets.flatMap(({ firstAttempt }) => firstAttempt ?? []);
  const escalations = tickets.flatMap(({ escalatedAt }) => escalatedAt);
  const stageNames = new Set(tickets.flatMap(({ msByStage }) => [...msByStage.keys()]));
  const finished = tickets
    .filter(({ run }) => run.position.state === 'finished')
    .toSorted((a, b) => a.lastAt - b.lastAt)
    .map(({ run }) => run);
  return {
    days: Array.from({ length: TREND_DAYS }, (_, index) => {
      const day = since + index * DAY_MS;
      const made = attempts.filter(({ at }) => startOfDay(at) === day);
      const passed = made.filter((attempt) => attempt.passed).length;
      return {
        at: day,
        passed,
        failed: made.length - passed,
        escalations: escalations.filter((at) => startOfDay(at) === day).length,
      };
    }),
    stages: [...stageNames]
      .map((name) => ({
        name,
        medianMs: median(tickets.flatMap(({ msByStage }) => msByStage.get(name) ?? [])),
      }))
      .toSorted((a, b) => b.medianMs - a.medianMs),
    merged: finished
      .filter(({ release }) => release.pullRequest !== null)
      .map(({ key, budget }) => ({ key, spend: budget.spend })),
    lastFinished: finished
      .slice(-FINISHED_SHOWN)
      .toReversed()
      .map((run) => entryOf(run)),
  };
}
