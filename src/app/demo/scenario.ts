import * as z from 'zod';
import type { Store } from '../../ports/store.ts';
import type { Run } from '../../run/run.ts';
import { Status } from '../../run/status.ts';

const Act = z.union([
  z.strictObject({ submit: z.string() }),
  z.strictObject({ approve: z.string() }),
  z.strictObject({ comment: z.string(), text: z.string() }),
  /** Commits the ticket's `fix` folder to its work branch. */
  z.strictObject({ fix: z.string(), subject: z.string() }),
  /** Merges the ticket's pull request. */
  z.strictObject({ merge: z.string() }),
]);
export type Act = z.infer<typeof Act>;

const Expectation = z.strictObject({
  status: Status,
  verdicts: z.array(z.string()).default([]),
  pullRequest: z.boolean().default(false),
  /** Whether the lane's origin has any branch but main. */
  pushed: z.boolean().optional(),
  /** Words that the run's trail must hold. */
  trail: z.array(z.string()).default([]),
});
type Expectation = z.infer<typeof Expectation>;

const Scene = z.strictObject({
  say: z.string(),
  /** It answers something that only the scripted model is sure to do. */
  scriptedOnly: z.boolean().default(false),
  acts: z.array(Act),
  /** A ticket whose last comment is shown when the scene ends. */
  read: z.string().optional(),
  /** Shows the comment with this marker instead. */
  marker: z.string().optional(),
  expect: z.record(z.string(), Expectation),
});
export type Scene = z.infer<typeof Scene>;

/** A file in examples/demo/scenarios. */
export const Scenario = z.strictObject({
  /** Top-level keys of the demo's config. */
  settings: z.looseObject({}),
  /** Each has the sample repository of its name. */
  lanes: z.array(z.string()),
  scenes: z.array(Scene),
});
export type Scenario = z.infer<typeof Scenario>;

export function criticVerdicts({ history }: Run): string[] {
  return history.reviews.filter(({ reviewer }) => reviewer === 'critic').map(({ verdict }) => verdict);
}

interface Evidence {
  store: Pick<Store, 'runByKey' | 'events'>;
  hasPushes(lane: string): Promise<boolean>;
}

/** How the stored runs and the origin differ from what the scene promised. */
export async function surprisesIn({ expect }: Scene, evidence: Evidence): Promise<string[]> {
  const surprises: string[] = [];
  for (const [key, expected] of Object.entries(expect)) {
    const run = await evidence.store.runByKey(key);
    if (!run) {
      surprises.push(`${key} was never picked up.`);
      continue;
    }
    const actual = describe({
      status: run.position.seen.status,
      verdicts: criticVerdicts(run),
      pullRequest: run.release.pullRequest !== null,
    });
    if (actual !== describe(expected))
      surprises.push(`${key} should be ${describe(expected)}, but is ${actual}.`);
    if (
      expected.pushed !== undefined &&
      run.planning.lane !== null &&
      expected.pushed !== (await evidence.hasPushes(run.planning.lane))
    )
      surprises.push(`${key} should have pushed ${expected.pushed ? 'its branch' : 'nothing'} by now.`);
    const trail = (await evidence.store.events(run.id)).map(({ summary }) => summary).join('\n');
    for (const words of expected.trail)
      if (!trail.includes(words)) surprises.push(`The trail of ${key} should say "${words}", but does not.`);
  }
  return surprises;
}

function describe({
  status,
  verdicts,
  pullRequest,
}: Pick<Expectation, 'verdicts' | 'pullRequest'> & { status: Status | null }): string {
  return `in ${status} with verdicts [${verdicts.join(', ')}] and ${pullRequest ? 'a' : 'no'} pull request`;
}
