import type { Evidence } from '../../run/parts/review.ts';
import type { Change } from '../change.ts';
import { failed, passed, type Gate } from '../gate.ts';
import { failureIn, findingFor, withEvidence } from './evidence.ts';
import type { CommandName, LaneCommands } from './lane-commands.ts';

const CHEAP: CommandName[] = ['build', 'lint', 'test'];

/** Build, lint and test, before any reviewer is paid. */
export const checksGate: Gate = async (change, { commands }) => {
  const evidence = await commands.run(change, change.head, CHEAP);
  const red = change.found.evidence.filter(
    ({ gate }) => gate === 'red' && change.past.passed.includes('proof'),
  );
  const found = { evidence: [...evidence, ...red], coverage: null };
  const failure = failureIn(evidence);
  if (!failure) return { ...passed(whatRan(evidence)), found };

  const findings = [findingFor(failure)];
  if (!(await baseFails(change, commands, failure)))
    return { ...failed(`The ${failure.gate} command failed.`, findings), found };
  const reason = `The ${failure.gate} command also fails without this ticket's change.`;
  return { ...failed(reason, findings, 'base'), found };
};

function whatRan(evidence: Evidence[]): string {
  const commands = evidence.map(({ gate, result }) =>
    result === 'flaky' ? `${gate} (failed once, then passed)` : gate,
  );
  return `Ran ${commands.join(', ')}.`;
}

async function baseFails(change: Change, commands: LaneCommands, { gate }: Evidence): Promise<boolean> {
  const { foundation, commits, unlanded } = change.diff;
  // Once some of the ticket's work has landed, a failure beneath the rest may be its own.
  const hasLanded = commits.some(({ id }) => !unlanded.some((commit) => commit.id === id));
  if (foundation === null || hasLanded || change.strict) return false;
  const names = CHEAP.filter((name) => name === gate);
  return failureIn(await commands.run(change, foundation, names)) !== undefined;
}

/** The lane's whole suite, after the review. */
export const suiteGate: Gate = async (change, { commands }) => {
  const evidence = await commands.run(change, change.head, ['build', 'test', 'coverage', 'scan']);
  const found = { evidence: withEvidence(change.found.evidence, evidence) };
  const failure = failureIn(evidence);
  if (!failure) return { ...passed(whatRan(evidence)), found };
  return { ...failed(`The ${failure.gate} command failed after the review.`, [findingFor(failure)]), found };
};
