import { code } from '../../basics/markdown.ts';
import { unlockedBy } from '../../basics/protection.ts';
import { outOfForce, type Run } from '../../run/run.ts';
import type { StepResult } from '../../run/step-result.ts';
import { toolsIn, type Context } from '../../steps/support/context.ts';
import { stateOf, withState } from './state.ts';

type Halt = Extract<StepResult<'decisions'>, { kind: 'blocked' }>;

/** An early stop that `@agent approve` lifts. */
export function halt(
  { position: { sequence } }: Run,
  kind: 'paths' | 'assumptions',
  items: string[],
  reason: string,
): Halt {
  const request = { kind, items, marker: `ask-${kind}-${sequence}`, answer: null };
  return { kind: 'blocked', reason, changes: { decisions: { request } } };
}

/** Null when none of the paths is guarded and still without permission. */
export async function haltForGuarded(context: Context, paths: string[]): Promise<Halt | null> {
  const { run } = context;
  const guarded = unlockedBy(paths, await toolsIn(context).protection()).filter(
    (path) => !stateOf(run).permitted.includes(path),
  );
  if (guarded.length === 0) return null;
  return halt(
    run,
    'paths',
    guarded,
    `The work writes to a guarded path, which needs your approval: ${guarded.map(code).join(', ')}.`,
  );
}

/** Sends a ticket back to the router, without the plan that its last flow made. */
export function misrouted(
  run: Run,
  reason: string,
): Extract<StepResult<'planning' | 'flowState'>, { kind: 'rejected' }> {
  const changes = { ...withState({ misrouted: reason }), planning: outOfForce(run) };
  return { kind: 'rejected', cause: 'misrouted', reason, findings: [], changes };
}
