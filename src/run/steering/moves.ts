import { enter, stageOf } from '../flow.ts';
import { laneOf } from '../lane-choice.ts';
import { changed, NO_WORK, withComment, withTrail, type Run } from '../run.ts';
import type { Move, Ticket } from '../ticket.ts';
import { freshAttempts, withoutApproval } from './grants.ts';
import { flowOf, mayApprove, type Rules } from './rules.ts';

/** The run after somebody else moved its ticket. */
export function afterMove(before: Run, move: Move, ticket: Ticket, rules: Rules): Run {
  if (move.to === 'readyForPlanning') return startOver(before, ticket, rules);
  if (before.position.stage === null || before.position.state === 'finished') return before;

  const flow = flowOf(rules, before);
  const run = withTrail(before, `${move.author.name} moved the ticket to ${move.toName}.`);
  if (move.to === 'planApproved') {
    const by = { name: move.author.name, isApprover: mayApprove(move.author, rules.approvers) };
    const claimed = flow.approval.claim(flow, run, { id: move.id, via: 'move' }, by);
    return typeof claimed === 'string' ? withComment(run, `refused-move-${move.id}`, claimed) : claimed;
  }
  if (move.to === 'inPlanning') return enter(withoutApproval(run), flow.entries.replan);
  // Moved back to where it was. People may have pushed meanwhile, so the stage begins again as after a recovery.
  const { status, recoverAt = before.position.stage } = stageOf(flow, before.position.stage);
  if (move.to !== null && move.to === status) return enter(run, recoverAt);

  // Many teams have a rule that moves a ticket to a column of their own when its pull request opens.
  const isFollowed = status === 'codeReview' && before.position.state !== 'parked';
  if (isFollowed && move.to === null && move.author.kind === 'app')
    return changed(run, { position: { seen: { ...run.position.seen, standsFor: status } } });

  const sideStep =
    run.position.sideStep ?? (move.to === 'done' && run.build.work ? flow.sideSteps.putAway : null);
  const parked = changed(run, { position: { sideStep, state: 'parked', wait: null, trouble: null } });
  if (before.position.state !== 'active' && (!isFollowed || move.to === 'done')) return parked;
  const body = [
    `**Work has stopped**, because ${move.author.name} moved this ticket to ${move.toName}. ${isFollowed ? 'Its pull request is no longer followed.' : 'What was written so far is kept.'}`,
    `To go on, comment \`@agent resume\`. To plan afresh, move it to ${rules.statusName('readyForPlanning')}.`,
  ].join('\n\n');
  return withComment(parked, `parked-${move.id}`, body);
}

export function startOver(before: Run, ticket: Ticket, rules: Rules): Run {
  const flow = rules.flowFor(ticket.labels);
  const sameWork =
    before.position.state !== 'finished' && before.planning.lane === laneOf(ticket.labels, rules.lanes);
  const { plan } = before.planning;
  const run = changed(withoutApproval(freshAttempts(before)), {
    ...(sameWork ? { build: { findings: [] } } : NO_WORK),
    position: { flow: flow.name },
    // No ticket has an empty basis, so the planner runs again although the text may be the same.
    planning: { plan: plan && { ...plan, basis: '', authored: false }, said: null, guidance: [] },
  });
  return enter({ ...run, flowState: flow.emptyState }, flow.entries.start);
}
