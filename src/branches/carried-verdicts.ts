import * as z from 'zod';
import { digest } from '../basics/digest.ts';
import type { FileChange } from '../ports/file-change.ts';
import type { History, Repository } from '../ports/repository.ts';
import { isOldFingerprint } from '../run/fingerprint.ts';
import { oldGateResults } from '../run/old-verdicts.ts';
import type { Work } from '../run/parts/build.ts';
import type { Run } from '../run/run.ts';
import { CarriedVerdicts } from '../run/step-changes.ts';
import { workIn, type RunContext } from './context.ts';
import { diffOfWork } from './own-diff.ts';
import type { TicketDiff } from './ticket-diff.ts';

/** Where release 0.1.0 noted the commit whose release a person had approved. */
const Released = z.object({ released: z.object({ commit: z.string() }) });

/**
 * The run's verdicts, with those of release 0.1.0 stored against today's fingerprint. One carries over only if the
 * commit that was reviewed contains every edit of the work, so an upgrade neither repeats a review nor skips one.
 */
export async function upgradedVerdicts(
  run: Run,
  history: History,
  diff: TicketDiff,
): Promise<CarriedVerdicts> {
  const { judged, passes, gateResults } = run.review;
  const { overrides } = run.decisions;
  const stored = [...Object.values(passes), ...overrides.flatMap((override) => override.scope ?? [])];
  if (!stored.some(isOldFingerprint))
    return CarriedVerdicts.parse({ judged, passes, gateResults, overrides });

  const old = digest(diff.changes.map(changedLines));
  const holdsEveryEdit = async (commit: string | undefined): Promise<boolean> => {
    if (commit === undefined) return false;
    for (const { id } of [...diff.commits, ...diff.editedMerges]) {
      if (!(await history.contains(commit, id))) return false;
    }
    return true;
  };

  const results = judged?.scope === old ? oldGateResults(run) : {};
  const wasOverridden = overrides.some((override) => override.scope === old && override.gate === undefined);
  const review = run.history.reviews.findLast(
    ({ reviewer, verdict }) => reviewer === 'critic' && (verdict === 'pass' || wasOverridden),
  );
  const wasReviewed = await holdsEveryEdit(review?.commit);
  const wasReleased = await holdsEveryEdit(Released.safeParse(run.flowState).data?.released.commit);
  const stands = (gate: string): boolean =>
    gate === 'release' ? wasReleased : wasReviewed && !(wasOverridden && results[gate]?.result === 'not run');

  const upgraded = CarriedVerdicts.parse({
    judged,
    passes: Object.fromEntries(
      Object.entries(passes).flatMap(([gate, fingerprint]) => {
        if (!isOldFingerprint(fingerprint)) return [[gate, fingerprint]];
        return fingerprint === old && stands(gate) ? [[gate, diff.fingerprint]] : [];
      }),
    ),
    gateResults: { ...(wasReviewed && results), ...gateResults },
    overrides: [],
  });
  for (const override of overrides) {
    const isOld = override.scope !== null && isOldFingerprint(override.scope);
    const carries = isOld && override.scope === old && (await holdsEveryEdit(override.commit));
    upgraded.overrides.push(isOld ? { ...override, scope: carries ? diff.fingerprint : null } : override);
  }
  return upgraded;
}

function changedLines({ kind, patch }: FileChange): string[] {
  return patch.split('\n').filter((line) => (kind === 'text' ? !/^( |@@|index |$)/.test(line) : true));
}

/**
 * Verdicts follow the commits only when a clean merge of the old work would have given the very same tree, as it does
 * after a sibling is squashed. Where a commit has gone from beneath the work, it is judged again.
 */
export async function carriedVerdicts(
  context: RunContext,
  repository: Repository,
  old: Work,
  moved: Run,
): Promise<CarriedVerdicts | undefined> {
  const { head, cutFrom } = workIn(moved);
  if ((await repository.mergeBase(old.head, cutFrom)) === null) return undefined;
  const { tree, conflicts } = await repository.merge(old.head, cutFrom);
  if (conflicts.length > 0 || tree !== (await repository.treeOf(head))) return undefined;

  const { run } = context;
  const before = await diffOfWork(context, repository, old);
  const after = await diffOfWork({ ...context, run: moved }, repository, workIn(moved));
  if (!before || !after?.commits.every(({ id }) => after.unlanded.some((commit) => commit.id === id)))
    return undefined;
  const carried = (fingerprint: string): string =>
    fingerprint === before.fingerprint ? after.fingerprint : fingerprint;
  const { judged, passes, gateResults, overrides } = await upgradedVerdicts(run, repository, before);
  return CarriedVerdicts.parse({
    judged: judged && { ...judged, scope: carried(judged.scope) },
    passes: Object.fromEntries(
      Object.entries(passes).map(([gate, fingerprint]) => [gate, carried(fingerprint)]),
    ),
    gateResults,
    overrides: overrides.map((override) => ({
      ...override,
      scope: override.scope && carried(override.scope),
    })),
  });
}
