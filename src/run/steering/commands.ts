import { currentStage, enter, stopped } from '../flow.ts';
import { hasPlanInForce, unjudged, withTrail, type Run } from '../run.ts';
import { assume, reject, retry } from './corrections.ts';
import {
  answerRequest,
  claimApproval,
  isAboutToBuild,
  nextRound,
  NOTHING_TO_APPROVE,
  withoutWaivers,
} from './grants.ts';
import { override } from './override.ts';
import type { Command } from './read-command.ts';
import { reply, type Instruction } from './reply.ts';
import { flowOf, mayApprove } from './rules.ts';

const COMMANDS =
  '`@critic`, `@critic only`, and `@agent` followed by `approve`, `retry [guidance]`, `reject REASON`, `assume NUMBER ANSWER`, `override REASON` or `stop`';

/** The run after a person's command. */
export function afterCommand(instruction: Instruction, command: Command): Run {
  const { run, comment, rules } = instruction;
  if (command.kind === 'critic') return critic(instruction, command.only);
  if (run.stage === null) return run;
  if (command.kind === 'unknown') {
    const isForThePlanner = !hasPlanInForce(run) && run.stop === null;
    return isForThePlanner ? run : reply(instruction, `That is not a command. The commands are ${COMMANDS}.`);
  }
  if (run.state === 'finished') {
    return reply(
      instruction,
      `This ticket is finished. For more work, move it to ${rules.statusName('readyForPlanning')}.`,
    );
  }
  if (command.kind === 'stop') return stop(instruction);
  if (!mayApprove(comment.author, rules.approvers)) {
    return reply(
      instruction,
      `**Nothing has changed:** ${comment.author.name} is not an approver, and only an approver may ${command.kind}.\n\nAsk someone listed under \`tracker.approvers\` to make the same comment.`,
    );
  }
  switch (command.kind) {
    case 'approve':
      return approve(instruction);
    case 'retry':
      return retry(instruction, command.guidance);
    case 'reject':
      return reject(instruction, command.reason);
    case 'assume':
      return assume(instruction, command.number, command.answer);
    case 'override':
      return override(instruction, command.reason);
  }
}

function critic(instruction: Instruction, only: boolean): Run {
  const { run, comment, rules } = instruction;
  const flow = flowOf(rules, run);
  const mayRepair =
    !only &&
    hasPlanInForce(run) &&
    currentStage(flow, run) !== null &&
    mayApprove(comment.author, rules.approvers);
  const asked = withTrail(run, `${comment.author.name} asked for a review.`);
  if (!mayRepair) {
    const grading = { ...asked, round: run.round + 1, errand: flow.sideSteps.grade, trouble: null };
    return reply({ ...instruction, run: grading }, 'Grading the code as it stands. No code will be written.');
  }
  if (run.work === null && isAboutToBuild(flow, run))
    return reply(instruction, 'There is no code to grade yet. It is reviewed as soon as it is written.');
  const reset = {
    ...nextRound(asked),
    ...unjudged(run),
    overrides: withoutWaivers(run.overrides, 'critic'),
    needsWriter: false,
    findings: [],
    previousReview: null,
  };
  return reply(
    { ...instruction, run: enter(reset, flow.entries.regrade) },
    `Starting round ${reset.round}: the code is graded as it stands, and repaired if it fails.`,
  );
}

function approve(instruction: Instruction): Run {
  const { run, comment, rules } = instruction;
  const flow = flowOf(rules, run);
  const act = { id: comment.id, via: 'comment' } as const;
  if (flow.approves === 'request')
    return answerRequest(flow, run, act) ?? reply(instruction, NOTHING_TO_APPROVE);
  if (run.approval !== null) {
    return reply(instruction, 'The plan is approved already. For fresh attempts, comment `@agent retry`.');
  }
  return enter(claimApproval(run, act), flow.entries.approve);
}

function stop(instruction: Instruction): Run {
  const { run, comment, rules } = instruction;
  if (run.stop !== null || run.state === 'parked')
    return reply(instruction, 'This ticket has stopped already.');
  return stopped(
    flowOf(rules, run),
    { ...run, errand: null },
    `${comment.author.name} asked for a stop.`,
    true,
  );
}
