import { upgradedVerdicts } from '../../branches/carried-verdicts.ts';
import type { Change } from '../../gates/change.ts';
import { failed, stopsTheWork, type Failure, type Gate, type Verdict } from '../../gates/gate.ts';
import { judgeBy } from '../../gates/judge.ts';
import type { GateRow } from '../../gates/table.ts';
import { waivedBy, waiversOf } from '../../gates/waivers.ts';
import { findingId, isWaivable, type Finding } from '../../run/finding.ts';
import { isOldFingerprint } from '../../run/fingerprint.ts';
import { NO_RESULT, type Waivable } from '../../run/parts/review.ts';
import type { Run } from '../../run/run.ts';
import { afterChanges, type StepPart } from '../../run/step-changes.ts';
import type { Effects, StepResult } from '../../run/step-result.ts';
import { backgroundOf, changeIn } from './change.ts';
import { planInForce, toolsIn, type Context, type GateStep } from './context.ts';

/** The results travel in the record on the ticket, which is small. */
const REASON_CHARACTERS = 500;

/** How a flow departs from a gate's usual behaviour. */
export interface GateVariant {
  /** For a gate that goes by what the flow knows of the run. */
  judge?: (run: Run) => Gate;
  /** Another outcome for a failure, never a pass, or null for the usual one. */
  onFailure?: (
    context: Context,
    failure: Failure,
  ) => Promise<Exclude<StepResult<StepPart>, { kind: 'passed' }> | null>;
}

/** A gate as a step of a flow. Its verdict is stored against the exact work that it judged. */
export function gateStep(gate: Pick<GateRow, 'name' | 'kind' | 'load'>, variant: GateVariant = {}): GateStep {
  return {
    async run(context) {
      const asStored = await changeIn(context);
      const { fingerprint } = asStored.diff;
      const carried = await upgradedVerdicts(context.run, asStored.repository, asStored.diff);
      const run = afterChanges(context.run, { carried });
      const change = { ...asStored, ...backgroundOf({ ...context, run }, asStored.diff) };
      const load = async (): Promise<Gate> => variant.judge?.(run) ?? gate.load();
      const verdict =
        (gate.kind === 'opinion' ? standingVerdict(gate.name, run, change) : null) ??
        (await judgeBy({ ...gate, load }, change, toolsIn(context)));

      const stops = stopsTheWork(verdict);
      const own = stops ? await variant.onFailure?.(context, verdict) : null;
      const outcome =
        own ??
        (stops && verdict.next === 'plan'
          ? await widened({ ...context, run }, verdict)
          : outcomeOf(run, change, verdict));
      const result = { result: verdict.result, reason: own?.reason ?? verdict.reason };
      const { [gate.name]: _earlier, ...passes } = run.review.passes;
      const last = run.review.judged?.scope ?? fingerprint;
      const review = {
        ...outcome.changes?.review,
        judged: {
          commit: change.head,
          scope: fingerprint,
          objection: stops ? objectionOf(gate, verdict) : null,
        },
        passes: stops ? passes : { ...passes, [gate.name]: fingerprint },
        gateResults: {
          ...((last === fingerprint || isOldFingerprint(last)) && run.review.gateResults),
          [gate.name]: { ...result, reason: result.reason.slice(0, REASON_CHARACTERS) },
        },
      };
      return { ...outcome, verdict: result, changes: { ...outcome.changes, carried, review } };
    },
  };
}

async function widened(
  context: Context,
  { reason, changesTests = [] }: Failure,
): Promise<StepResult<StepPart>> {
  const { plan } = await planInForce(context);
  return (await context.flow.planRules()).widen(context, {
    plan,
    wanted: [],
    locked: [],
    changesTests,
    reason,
  });
}

/** Null when the gate has to judge. */
function standingVerdict(name: string, { review }: Run, change: Change): Verdict | null {
  const waivers = waiversOf(name, change);
  if (waivers.length > 0) return waivedBy(waivers);
  const earlier = review.gateResults[name];
  // A gate that had nothing to run may have something now, since the config can change.
  if (!change.past.passed.includes(name) || earlier?.result === 'not run') return null;
  const { result, reason } = earlier ?? NO_RESULT;
  return result === 'failed' ? failed(reason, [], 'continue') : { result, reason };
}

function outcomeOf(
  { history }: Run,
  { tree }: Change,
  verdict: Verdict,
): StepResult<'build' | 'review' | 'history'> {
  const {
    reason,
    artefacts,
    deliveries,
    trail,
    found,
    reviews = [],
    previousReview = history.previousReview,
  } = verdict;
  const changes = { review: found, history: { reviews: [...history.reviews, ...reviews], previousReview } };
  const effects = (findings?: Finding[]): Effects<'build' | 'review' | 'history'> => {
    return {
      artefacts,
      deliveries,
      trail,
      changes: { ...changes, ...(findings && { build: { findings } }) },
    };
  };
  if (verdict.result !== 'failed') return { kind: 'passed', ...effects([]) };
  const rejected = { kind: 'rejected', cause: 'findings', reason, findings: verdict.findings ?? [] } as const;
  switch (verdict.next) {
    case 'continue':
      return { kind: 'passed', ...effects([]) };
    case 'repair':
      return { ...rejected, tree, ...effects() };
    case 'answer':
      return { ...rejected, ...effects() };
    case 'edits':
      return { ...rejected, cause: 'edits', findings: [], ...effects() };
    case 'base':
      return { ...rejected, cause: 'redBase', findings: [], ...effects(verdict.findings) };
    case 'plan':
    case 'person':
      return { kind: 'blocked', reason, ...effects(verdict.findings) };
  }
}

function objectionOf(
  { name, kind }: Pick<GateRow, 'name' | 'kind'>,
  { findings = [] }: Failure,
): Waivable | null {
  if (kind === 'command') return null;
  if (kind === 'opinion') return { gate: name, findings: [] };
  const waivable = findings.filter(isWaivable).map(findingId);
  return waivable.length > 0 ? { gate: name, findings: waivable } : null;
}
