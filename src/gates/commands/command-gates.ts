import { countOf } from '../../basics/markdown.ts';
import type { Evidence } from '../../run/parts/review.ts';
import type { Change } from '../change.ts';
import { failed, passed, type Gate } from '../gate.ts';
import { EDITORS, editsOn } from './command-edits.ts';
import { failureIn, findingFor, withEvidence } from './evidence.ts';
import type { LaneCommands } from './lane-commands.ts';
import { SetupFailed } from './setup.ts';

/** Format, build, lint and test, before any reviewer is paid. */
export const checksGate: Gate = async (change, { commands, artefact }) => {
  const foundation = foundationOf(change);
  const workspace = { ...change, cutFrom: foundation ?? change.cutFrom };
  const evidence = await commands.run(workspace, change.head, EDITORS, change.editable);
  const red = change.found.evidence.filter(
    ({ gate }) => gate === 'red' && change.past.passed.includes('proof'),
  );
  const found = { evidence: [...evidence, ...red], coverage: null };
  const failure = failureIn(evidence);
  if (!failure) return { ...passed(whatRan(evidence)), found };

  const findings = [findingFor(failure)];
  if (failure.edits) {
    const next = (await editsOn(artefact, change.tree)) ? 'edits' : 'repair';
    return { ...failed(`The ${failure.gate} command edits the change's files.`, findings, next), found };
  }
  if (
    foundation === null ||
    change.strict ||
    !(await baseFails({ ...change, cutFrom: foundation }, commands, failure))
  )
    return { ...failed(`The ${failure.gate} command failed.`, findings), found };
  const reason = `The ${failure.gate} command also fails without this ticket's change.`;
  return { ...failed(reason, findings, 'base'), found };
};

function whatRan(evidence: Evidence[]): string {
  const commands = evidence.map(({ gate, result, knownFailures }) => {
    const remarks = [
      result === 'flaky' && 'failed once, then passed',
      knownFailures && `with ${countOf(knownFailures.length, 'known failure')}: ${knownFailures.join('; ')}`,
    ].filter(Boolean);
    return remarks.length > 0 ? `${gate} (${remarks.join(', ')})` : gate;
  });
  return `Ran ${commands.join(', ')}.`;
}

/** Null once some of the ticket's work has landed, since a failure in the earlier commits may then be its own. */
function foundationOf({ diff: { foundation, commits, unlanded } }: Change): string | null {
  return commits.every(({ id }) => unlanded.some((commit) => commit.id === id)) ? foundation : null;
}

async function baseFails(change: Change, commands: LaneCommands, { gate }: Evidence): Promise<boolean> {
  if (gate === 'test') return commands.failsOnBase(change, change.cutFrom);
  const names = EDITORS.filter((name) => name === gate);
  try {
    return failureIn(await commands.run(change, change.cutFrom, names)) !== undefined;
  } catch (error) {
    // The change has got further than the base does, so the rest is the writer's.
    if (error instanceof SetupFailed) return false;
    throw error;
  }
}

/** The lane's whole suite, after the review. */
export const suiteGate: Gate = async (change, { commands }) => {
  const evidence = await commands.run(change, change.head, ['build', 'test', 'coverage', 'scan']);
  const found = { evidence: withEvidence(change.found.evidence, evidence) };
  const failure = failureIn(evidence);
  if (!failure) return { ...passed(whatRan(evidence)), found };
  return { ...failed(`The ${failure.gate} command failed after the review.`, [findingFor(failure)]), found };
};
