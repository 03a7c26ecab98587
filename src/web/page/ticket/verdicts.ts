import { distinctBy } from '../../../basics/lists.ts';
import { Review } from '../../../gates/critic/review-score.ts';
import { notesOn } from '../../../gates/proof/shown.ts';
import type { Store } from '../../../ports/store.ts';
import { gateResultsOf } from '../../../reports/gates.ts';
import { findingId, gravestFirst, type Finding } from '../../../run/finding.ts';
import type { Run } from '../../../run/run.ts';
import type { ShownDiff } from './diff-source.ts';

/** What the gates have said of exactly the change that is shown. What they said of an earlier one would point at the wrong lines. */
export interface Verdicts {
  isJudged: boolean;
  findings: Finding[];
  /** The critic's, with the name of its report. */
  review: (Review & { name: string }) | null;
}

export async function gradedReview(
  store: Pick<Store, 'artefact'>,
  run: Run,
  name: string,
): Promise<Review | null> {
  const json = await store.artefact(run.id, `${name}.json`);
  return json === null ? null : Review.parse(JSON.parse(json));
}

export async function verdictsOn(
  store: Pick<Store, 'artefact'>,
  run: Run,
  diff: ShownDiff,
): Promise<Verdicts> {
  const { judged, remaining, notes, tested } = run.review;
  const head = run.build.work?.head;
  const isJudged =
    judged !== null && (judged.commit === head || ('files' in diff && judged.scope === diff.fingerprint));
  const hasRun = (gate: string): boolean =>
    isJudged && gateResultsOf(run).some(({ name, result }) => name === gate && result !== 'not run');

  const last = run.history.reviews.findLast(({ reviewer }) => reviewer === 'critic');
  const graded =
    last && (last.commit === head || hasRun('critic')) && (await gradedReview(store, run, last.name));
  const findings = [
    ...(isJudged ? [...run.build.findings, ...notes] : []),
    ...(graded ? graded.findings : []),
    ...remaining.filter(({ source }) =>
      source === 'critic' ? !graded && hasRun('critic') : hasRun('panel'),
    ),
    ...(hasRun('mutants') ? notesOn({ ...tested, changed: [] }) : []),
  ];
  return {
    isJudged,
    findings: distinctBy(gravestFirst(findings), (finding) => `${findingId(finding)} ${finding.line}`),
    review: last && graded ? { ...graded, name: last.name } : null,
  };
}
