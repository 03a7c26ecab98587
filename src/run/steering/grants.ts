import { currentStage, enter, type Flow } from '../flow.ts';
import { unjudged, type Act, type Override, type Run } from '../run.ts';

/** A person has asked for more work: the loops start again from zero. */
export function freshAttempts(run: Run): Run {
  return { ...run, counters: {}, lastRejection: null, stop: null, request: null };
}

export function nextRound(run: Run): Run {
  return { ...freshAttempts(run), round: run.round + 1 };
}

/** Only a claim: the flow checks who approved, and what, before anything is built. */
export function claimApproval(run: Run, approval: Act): Run {
  const roundIsUsed = run.round === 0 || run.reviews.some(({ round }) => round === run.round);
  const granted = roundIsUsed ? nextRound(run) : freshAttempts(run);
  return { ...granted, approval, needsWriter: true, previousReview: null };
}

export function withoutApproval(run: Run): Run {
  const plan = run.plan && { ...run.plan, authored: false };
  const overrides = withoutWaivers(run.overrides);
  return { ...run, ...unjudged(run), plan, overrides, approval: null, request: null, stop: null };
}

/** Those of that gate, or all of them, no longer waive anything. The pull request still lists them. */
export function withoutWaivers(overrides: Override[], gate?: string): Override[] {
  return overrides.map((override) =>
    gate === undefined || override.gate === gate ? { ...override, scope: null } : override,
  );
}

/** An approval has yet to be checked, or blockers to be waited for. Another command must not skip those stages. */
export function isAboutToBuild(flow: Flow, run: Run): boolean {
  const isUnderWay = currentStage(flow, run) !== null && run.stop === null;
  return isUnderWay && (run.stage === flow.entries.approve || run.work === null);
}

/** Null when the run has asked nothing. As with a plan, the flow checks the answer before it acts on it. */
export function answerRequest(flow: Flow, run: Run, answer: Act): Run | null {
  return (
    run.request && enter({ ...run, stop: null, request: { ...run.request, answer } }, flow.entries.approve)
  );
}

export const NOTHING_TO_APPROVE =
  '**There is nothing to approve yet.** A comment will ask you once the work is built and reviewed.';
