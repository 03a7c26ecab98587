import { digest } from '../basics/digest.ts';
import type { FileChange } from '../ports/file-change.ts';
import type { History } from '../ports/repository.ts';
import { isOldFingerprint } from '../run/fingerprint.ts';
import { oldGateResults } from '../run/old-verdicts.ts';
import type { Run } from '../run/run.ts';
import type { TicketDiff } from './ticket-diff.ts';

export type Verdicts = Pick<Run, 'passes' | 'gateResults' | 'overrides'>;

/**
 * The run's verdicts, with those of release 0.1.0 stored against today's fingerprint. One carries over only when the
 * commit that was really looked at holds every edit of the work, so an upgrade neither repeats a review nor skips one.
 */
export async function upgradedVerdicts(run: Run, history: History, scope: TicketDiff): Promise<Verdicts> {
  const { judged, passes, gateResults, overrides } = run;
  const stored = [...Object.values(passes), ...overrides.flatMap((override) => override.scope ?? [])];
  if (!stored.some(isOldFingerprint)) return { passes, gateResults, overrides };

  const old = digest(scope.changes.map(changedLines));
  const holdsEveryEdit = async (commit: string | undefined): Promise<boolean> => {
    if (commit === undefined) return false;
    for (const { id } of [...scope.commits, ...scope.editedMerges]) {
      if (!(await history.contains(commit, id))) return false;
    }
    return true;
  };

  const results = judged?.scope === old ? oldGateResults(run) : {};
  const wasOverridden = overrides.some((override) => override.scope === old && override.gate === undefined);
  const review = run.reviews.findLast(
    ({ reviewer, verdict }) => reviewer === 'critic' && (verdict === 'pass' || wasOverridden),
  );
  const wasReviewed = await holdsEveryEdit(review?.commit);
  const wasReleased = await holdsEveryEdit(run.factory.released?.commit);
  const stands = (gate: string): boolean =>
    gate === 'release' ? wasReleased : wasReviewed && !(wasOverridden && results[gate]?.result === 'not run');

  const upgraded: Verdicts = {
    passes: Object.fromEntries(
      Object.entries(passes).flatMap(([gate, fingerprint]) => {
        if (!isOldFingerprint(fingerprint)) return [[gate, fingerprint]];
        return fingerprint === old && stands(gate) ? [[gate, scope.fingerprint]] : [];
      }),
    ),
    gateResults: { ...(wasReviewed && results), ...gateResults },
    overrides: [],
  };
  for (const override of overrides) {
    const isOld = override.scope !== null && isOldFingerprint(override.scope);
    const carries = isOld && override.scope === old && (await holdsEveryEdit(override.commit));
    upgraded.overrides.push(isOld ? { ...override, scope: carries ? scope.fingerprint : null } : override);
  }
  return upgraded;
}

function changedLines({ kind, patch }: FileChange): string[] {
  return patch.split('\n').filter((line) => (kind === 'text' ? !/^( |@@|index |$)/.test(line) : true));
}
