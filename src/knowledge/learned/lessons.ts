import { UsageError } from '../../basics/errors.ts';
import type { Document } from '../../run/ticket.ts';
import type { Audience, LearnedChange, Mechanism } from './change.ts';

/** The most learned lines that one lane's agents carry, by mechanism. A guard is no line for a judge to weigh, so there can be any number. */
export const LINE_BUDGET: Record<Mechanism, number> = {
  guard: Infinity,
  prompt: 10,
  rule: 5,
  checklist: 10,
  hint: 5,
  pattern: 5,
};

const LABELS: Record<Audience, Partial<Record<Mechanism, string>>> = {
  planner: { rule: 'Rule', hint: 'Look into this first' },
  // The writer gets everything that a judge or a guard checks, and the advice too.
  writer: {
    guard: 'Rule, checked by code',
    rule: 'Rule',
    prompt: 'Take care',
    checklist: 'Reviewers check',
    pattern: 'Seen before',
  },
  judge: { rule: 'Rule, whose breach is blocking', prompt: 'Look for this', checklist: 'Check' },
};

const PREFACE =
  'People corrected earlier work on these points. Each adds something to check, and none excuses anything. Give its id in any finding that it leads to.';

export function hasRoomFor(
  { id, lane, mechanism }: Pick<LearnedChange, 'id' | 'lane' | 'mechanism'>,
  all: LearnedChange[],
): boolean {
  const others = all.filter(
    (other) =>
      other.status === 'active' && other.lane === lane && other.mechanism === mechanism && other.id !== id,
  );
  return others.length < LINE_BUDGET[mechanism];
}

export function lessonsFor(active: LearnedChange[], audience: Audience): Document[] {
  // Files that are edited or merged by hand have not been through `learn accept`.
  const excess = active.find((change) => !hasRoomFor(change, active));
  if (excess) throw new UsageError(overBudget(excess));
  const prompted = active.filter(({ mechanism }) => mechanism === 'prompt').map(({ text }) => text);
  const lines = active.flatMap(({ id, mechanism, text }) => {
    const label = LABELS[audience][mechanism];
    const isRepeat = mechanism === 'checklist' && prompted.includes(text);
    return label === undefined || isRepeat ? [] : [`- ${id} ${label}: ${text}`];
  });
  return lines.length === 0 ? [] : [{ name: 'lessons', text: [PREFACE, ...lines].join('\n') }];
}

export function overBudget({ lane, mechanism }: Pick<LearnedChange, 'lane' | 'mechanism'>): string {
  return `The lane ${lane} has a budget of ${LINE_BUDGET[mechanism]} learned ${mechanism} lines, and it is used up. Free one with "lanekeeper learn revert ID".`;
}
