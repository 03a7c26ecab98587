import type { Evidence } from '../../run/run.ts';
import type { Context } from '../../steps/support/context.ts';
import type { Subject } from '../../steps/support/subject.ts';
import { goesOn, rejection, type Gate } from '../gate.ts';
import { failureIn, findingFor, runCommands, withEvidence, type CommandName } from './lane-commands.ts';

const CHEAP: CommandName[] = ['build', 'lint', 'test'];

/** Build, lint and test, before any reviewer is paid. */
export const checksGate: Gate = {
  name: 'checks',
  kind: 'command',
  async judge(context, subject) {
    const evidence = await runCommands(context, subject, subject.head, CHEAP);
    const red = context.run.evidence.filter(
      ({ gate }) => gate === 'red' && context.run.passes.proof === subject.scope.fingerprint,
    );
    const changes = { evidence: [...evidence, ...red], coverage: null };
    const failure = failureIn(evidence);
    if (!failure) return { ...goesOn('passed', whatRan(evidence)), changes };

    const findings = [findingFor(failure)];
    if (
      await baseFails(
        context,
        subject,
        CHEAP.filter((name) => name === failure.gate),
      )
    ) {
      const reason = `The ${failure.gate} command also fails without this ticket's change.`;
      return { ...rejection(subject, reason, [], 'redBase'), changes: { ...changes, findings } };
    }
    return { ...rejection(subject, `The ${failure.gate} command failed.`, findings), changes };
  },
};

function whatRan(evidence: Evidence[]): string {
  const commands = evidence.map(({ gate, result }) =>
    result === 'flaky' ? `${gate} (failed once, then passed)` : gate,
  );
  return `Ran ${commands.join(', ')}.`;
}

async function baseFails(context: Context, subject: Subject, names: CommandName[]): Promise<boolean> {
  const { foundation, commits, unlanded } = subject.scope;
  // Once some of the ticket's work has landed, a failure beneath the rest may be its own.
  const hasLanded = commits.some(({ id }) => !unlanded.some((commit) => commit.id === id));
  if (foundation === null || hasLanded || subject.strict) return false;
  return failureIn(await runCommands(context, subject, foundation, names)) !== undefined;
}

/** The lane's whole suite, after the review. */
export const suiteGate: Gate = {
  name: 'suite',
  kind: 'command',
  async judge(context, subject) {
    const evidence = await runCommands(context, subject, subject.head, ['build', 'test', 'coverage', 'scan']);
    const changes = { evidence: withEvidence(context.run.evidence, evidence) };
    const failure = failureIn(evidence);
    if (!failure) return { ...goesOn('passed', whatRan(evidence)), changes };
    return {
      ...rejection(subject, `The ${failure.gate} command failed after the review.`, [findingFor(failure)]),
      changes,
    };
  },
};
