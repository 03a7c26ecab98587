import { NO_FACTORY_NOTES } from '../../flows/factory/state.ts';
import { enter, stageOf } from '../flow.ts';
import { laneOf } from '../lane-choice.ts';
import { NO_WORK, withComment, withTrail, type Run } from '../run.ts';
import type { Move, Ticket } from '../ticket.ts';
import {
  answerRequest,
  claimApproval,
  freshAttempts,
  NOTHING_TO_APPROVE,
  withoutApproval,
} from './grants.ts';
import { flowOf, mayApprove, type Rules } from './rules.ts';

/** The run after somebody else moved its ticket. */
export function afterMove(before: Run, move: Move, ticket: Ticket, rules: Rules): Run {
  if (move.to === 'readyForPlanning') return startOver(before, ticket, rules);
  if (before.stage === null || before.state === 'finished') return before;

  const flow = flowOf(rules, before);
  const run = withTrail(before, `${move.author.name} moved the ticket to ${move.toName}.`);
  if (move.to === 'planApproved') {
    const act = { id: move.id, via: 'move' } as const;
    if (flow.approves === 'plan') return enter(claimApproval(run, act), flow.entries.approve);
    if (!mayApprove(move.author, rules.approvers)) {
      return withComment(
        run,
        `refused-move-${move.id}`,
        `**Nothing is approved:** ${move.author.name} is not an approver.`,
      );
    }
    return answerRequest(flow, run, act) ?? withComment(run, `refused-move-${move.id}`, NOTHING_TO_APPROVE);
  }
  if (move.to === 'inPlanning') return enter(withoutApproval(run), flow.entries.replan);
  // Moved back to where it was. People may have pushed meanwhile, so the stage begins again as after a recovery.
  const { status, recoverAt = before.stage } = stageOf(flow, before.stage);
  if (move.to !== null && move.to === status) return enter(run, recoverAt);

  const errand = run.errand ?? (move.to === 'done' && run.work ? flow.sideSteps.putAway : null);
  const parked: Run = { ...run, errand, state: 'parked', wait: null, trouble: null };
  if (before.state !== 'active') return parked;
  const body = [
    `**Work has stopped**, because ${move.author.name} moved this ticket to ${move.toName}. What was written so far is kept.`,
    `To go on, comment \`@agent retry\`. To plan afresh, move it to ${rules.statusName('readyForPlanning')}.`,
  ].join('\n\n');
  return withComment(parked, `parked-${move.id}`, body);
}

export function startOver(before: Run, ticket: Ticket, rules: Rules): Run {
  const flow = rules.flowFor(ticket.labels);
  const sameWork = before.state !== 'finished' && before.lane === laneOf(ticket.labels, rules.lanes);
  const run: Run = {
    ...withoutApproval(freshAttempts(before)),
    ...(sameWork ? {} : NO_WORK),
    flow: flow.name,
    factory: NO_FACTORY_NOTES,
    findings: [],
    guidance: [],
    // No ticket has an empty basis, so the planner runs again although the text may be the same.
    plan: before.plan && { ...before.plan, basis: '', authored: false },
  };
  return enter(run, flow.entries.start);
}
