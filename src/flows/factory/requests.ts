import { code } from '../../basics/markdown.ts';
import { unlockedBy } from '../../gates/guards/protected-paths.ts';
import type { Assumption } from '../../run/plan.ts';
import type { Run } from '../../run/run.ts';
import type { StepResult } from '../../run/step-result.ts';
import { laneIn, type Context } from '../../steps/support/context.ts';

type Halt = Extract<StepResult, { kind: 'blocked' }>;

/** An early stop that `@agent approve` lifts. */
export function halt(
  { sequence }: Run,
  kind: 'paths' | 'assumptions',
  items: string[],
  reason: string,
): Halt {
  return {
    kind: 'blocked',
    reason,
    changes: { request: { kind, items, marker: `ask-${kind}-${sequence}`, answer: null } },
  };
}

/** Null when none of the paths is guarded and still without permission. */
export async function haltForGuarded(context: Context, paths: string[]): Promise<Halt | null> {
  const { run } = context;
  const guarded = unlockedBy(paths, await context.protectionOf(laneIn(context))).filter(
    (path) => !run.factory.permitted.includes(path),
  );
  if (guarded.length === 0) return null;
  return halt(
    run,
    'paths',
    guarded,
    `The work writes to a guarded path, which needs your approval: ${guarded.map(code).join(', ')}.`,
  );
}

/** In order of first appearance, so that their numbers hold. The first answer to a question stands. */
export function withAssumptions(known: Assumption[], added: Assumption[]): Assumption[] {
  return [...known, ...added].filter(
    (item, index, all) => all.findIndex(({ question }) => question === item.question) === index,
  );
}
