import { upgradedVerdicts } from '../../branches/old-passes.ts';
import { goesOn, verdictOf, type Gate, type Judgement } from '../../gates/gate.ts';
import { waivedBy, waiversOf } from '../../gates/waivers.ts';
import { findingId, isWaivable } from '../../run/finding.ts';
import { isOldFingerprint } from '../../run/fingerprint.ts';
import type { Objection } from '../../run/run.ts';
import type { Context, Step } from './context.ts';
import { subjectIn, type Subject } from './subject.ts';

/** The results travel in the record on the ticket, which is small. */
const REASON_CHARACTERS = 500;

/** A gate as a step of a flow. Its verdict is stored against the exact work that it judged. */
export function gateStep(gate: Gate): Step {
  return {
    async run(context) {
      const subject = await subjectIn(context);
      const { fingerprint } = subject.scope;
      const run = {
        ...context.run,
        ...(await upgradedVerdicts(context.run, subject.repository, subject.scope)),
      };
      const judgement = await judgeOnce(gate, { ...context, run }, subject);
      const verdict = verdictOf(judgement);

      const { [gate.name]: _earlier, ...passes } = run.passes;
      const last = run.judged?.scope ?? fingerprint;
      const isSameWork = last === fingerprint || isOldFingerprint(last);
      return {
        ...judgement,
        verdict,
        changes: {
          ...(judgement.kind === 'passed' && { findings: [] }),
          ...judgement.changes,
          judged: { commit: subject.head, scope: fingerprint, objection: objectionOf(gate, judgement) },
          passes: judgement.kind === 'passed' ? { ...passes, [gate.name]: fingerprint } : passes,
          gateResults: {
            ...(isSameWork && run.gateResults),
            [gate.name]: { ...verdict, reason: verdict.reason.slice(0, REASON_CHARACTERS) },
          },
          overrides: run.overrides,
        },
      };
    },
  };
}

async function judgeOnce(gate: Gate, context: Context, subject: Subject): Promise<Judgement> {
  const { run } = context;
  if (gate.kind !== 'opinion') return gate.judge(context, subject);
  const waivers = waiversOf(gate.name, run, subject);
  if (waivers.length > 0) return waivedBy(waivers);

  const earlier = run.gateResults[gate.name];
  // One that had nothing to run may have by now, since the config can change.
  if (run.passes[gate.name] !== subject.scope.fingerprint || earlier?.result === 'not run')
    return gate.judge(context, subject);
  return earlier ? goesOn(earlier.result, earlier.reason) : goesOn('not run', 'It left no result.');
}

function objectionOf(gate: Gate, judgement: Judgement): Objection | null {
  if (judgement.kind === 'passed' || gate.kind === 'command') return null;
  if (gate.kind === 'opinion') return { gate: gate.name, findings: [] };
  const findings = judgement.kind === 'rejected' ? judgement.findings : (judgement.changes?.findings ?? []);
  const waivable = findings.filter(isWaivable).map(findingId);
  return waivable.length > 0 ? { gate: gate.name, findings: waivable } : null;
}
