import type { Finding } from '../run/finding.ts';
import type { GateResult } from '../run/gate-result.ts';
import type { Run } from '../run/run.ts';
import type { StepResult } from '../run/step-result.ts';
import type { Context } from '../steps/support/context.ts';
import type { Subject } from '../steps/support/subject.ts';

type Passing = Extract<StepResult, { kind: 'passed' }>;

/** A gate that lets work through must say whether it looked. */
export type Judgement = (Passing & { verdict: GateResult }) | Exclude<StepResult, Passing>;

/** Anything that judges a commit. */
export interface Gate {
  name: string;
  /**
   * - `command`: runs every time, and cannot be waived.
   * - `rule`: runs every time, and leaves out the findings that a person has waived.
   * - `opinion`: judges the same work once. Its pass stands, and so does a waiver of what it said.
   */
  kind: 'command' | 'rule' | 'opinion';
  judge(context: Context, subject: Subject): Promise<Judgement>;
}

export function goesOn(result: GateResult['result'], reason: string): Passing & { verdict: GateResult } {
  return { kind: 'passed', verdict: { result, reason } };
}

export function rejection(
  { tree }: Subject,
  reason: string,
  findings: Finding[],
  cause = 'findings',
): Judgement {
  return { kind: 'rejected', cause, reason, findings, tree };
}

export function verdictOf(judgement: Judgement): GateResult {
  return judgement.kind === 'passed' ? judgement.verdict : { result: 'failed', reason: judgement.reason };
}

/** Runs gates one after another outside any flow, each seeing what the last one changed. */
export async function judgeInOrder(
  context: Context,
  subject: Subject,
  gates: Gate[],
  { stopAtFailure }: { stopAtFailure: boolean },
): Promise<{ run: Run; results: (Judgement & { gate: string })[] }> {
  let { run } = context;
  const results: (Judgement & { gate: string })[] = [];
  for (const gate of gates) {
    const result = await gate.judge({ ...context, run }, subject);
    run = { ...run, ...result.changes };
    results.push({ ...result, gate: gate.name });
    if (result.kind !== 'passed' && stopAtFailure) break;
  }
  return { run, results };
}
