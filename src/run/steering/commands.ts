import { currentStage, enter, stageOf, stopped } from '../flow.ts';
import { changed, hasPlanInForce, withTrail, type Run } from '../run.ts';
import { unjudged } from '../step-changes.ts';
import { adviceOn, takenAsGuidance } from './advice.ts';
import { assume, reject, retry } from './corrections.ts';
import { freshAttempts, isAboutToBuild, nextRound, withoutApproval, withoutWaivers } from './grants.ts';
import { override } from './override.ts';
import type { Command } from './read-command.ts';
import { reply, type Instruction } from './reply.ts';
import { flowOf, mayApprove } from './rules.ts';

const COMMANDS =
  '`@critic`, `@critic only`, and `@agent` followed by `approve`, `split`, `retry [guidance]`, `reject REASON`, `assume ID ANSWER`, `override REASON`, `stop` or `resume`';

/** The run after a person's command. */
export function afterCommand(instruction: Instruction, command: Command): Run {
  const { run, comment, rules } = instruction;
  if (comment.restricted && needsItsWords(command)) {
    return reply(
      instruction,
      '**Nothing has changed:** that comment is restricted to a role or group, so its words are passed on to no one. Comment again without the restriction.',
    );
  }
  if (command.kind === 'critic') return critic(instruction, command.only);
  if (run.position.stage === null) return run;
  if (command.kind === 'unknown') {
    const isForThePlanner = !hasPlanInForce(run) && run.position.stop === null;
    return isForThePlanner
      ? run
      : reply(
          instruction,
          `That is not a command, so it is kept as advice for the next round, which \`@agent retry\` starts. The commands are ${COMMANDS}.`,
        );
  }
  if (run.position.state === 'finished') {
    return reply(
      instruction,
      `This ticket is finished. For more work, move it to ${rules.statusName('readyForPlanning')}.`,
    );
  }
  if (command.kind === 'stop') return stop(instruction);
  // Before anything is approved, this is a comment on the plan like any other.
  const isPlanning = !hasPlanInForce(run) && run.position.stop === null && run.position.state !== 'parked';
  if (command.kind === 'split' && isPlanning) return split(instruction);
  if (!mayApprove(comment.author, rules.approvers)) {
    return reply(
      instruction,
      `**Nothing has changed:** ${comment.author.name} is not an approver, and only an approver may ${command.kind}.\n\nAsk someone listed under \`tracker.approvers\` to make the same comment.`,
    );
  }
  switch (command.kind) {
    case 'approve':
      return approve(instruction);
    case 'split':
      return split(instruction);
    case 'retry':
      return retry(instruction, command.guidance);
    case 'resume':
      return resume(instruction, command.guidance);
    case 'reject':
      return reject(instruction, command.reason);
    case 'assume':
      return assume(instruction, command.number, command.answer);
    case 'override':
      return override(instruction, command.reason);
  }
}

function needsItsWords(command: Command): boolean {
  if ('guidance' in command) return command.guidance !== '';
  return command.kind !== 'critic' && command.kind !== 'approve' && command.kind !== 'stop';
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
    const grading = changed(asked, {
      history: { round: run.history.round + 1 },
      position: { sideStep: flow.sideSteps.grade, trouble: null },
    });
    return reply({ ...instruction, run: grading }, 'Grading the code as it stands. No code will be written.');
  }
  if (run.build.work === null && isAboutToBuild(flow, run))
    return reply(instruction, 'There is no code to grade yet. It is reviewed as soon as it is written.');
  const reset = changed(nextRound(asked), {
    planning: takenAsGuidance(run, instruction.ticket, comment.at, rules.approvers),
    decisions: { overrides: withoutWaivers(run.decisions.overrides, 'critic') },
    build: { needsWriter: false, findings: [] },
    review: unjudged(run),
    history: { previousReview: null },
  });
  return reply(
    { ...instruction, run: enter(reset, flow.entries.regrade) },
    `Starting round ${reset.history.round}: the code is graded as it stands, and repaired if it fails.`,
  );
}

function approve(instruction: Instruction): Run {
  const { run, comment, rules } = instruction;
  const flow = flowOf(rules, run);
  const by = { name: comment.author.name, isApprover: true };
  const claimed = flow.approval.claim(flow, run, { id: comment.id, via: 'comment' }, by);
  return typeof claimed === 'string' ? reply(instruction, claimed) : claimed;
}

function split(instruction: Instruction): Run {
  const { run, comment, rules } = instruction;
  if (run.release.landing !== null)
    return reply(
      instruction,
      '**Nothing has changed:** work for this ticket has landed, so it can no longer be split. File what remains as a new ticket.',
    );
  const asked = withTrail(withoutApproval(freshAttempts(run)), `${comment.author.name} asked for a split.`);
  return reply(
    { ...instruction, run: enter(asked, flowOf(rules, run).entries.split) },
    'The planner is asked to split this ticket. Nothing is created until its plan is approved.',
  );
}

function stop(instruction: Instruction): Run {
  const { run, comment, rules } = instruction;
  if (run.position.stop !== null || run.position.state === 'parked')
    return reply(instruction, 'This ticket has stopped already.');
  const flow = flowOf(rules, run);
  const { sideStep } = run.position;
  return stopped(
    flow,
    changed(run, { position: { sideStep: sideStep === flow.sideSteps.grade ? null : sideStep } }),
    `${comment.author.name} asked for a stop.`,
    true,
  );
}

/** Goes on from where a person stopped it, with the attempts and budget that it had. Anything more is a retry. */
function resume(instruction: Instruction, guidance: string): Run {
  const { run, comment, ticket, rules } = instruction;
  const { stop, state } = run.position;
  if (stop === null && state !== 'parked')
    return reply(instruction, 'This ticket has not stopped, so there is nothing to resume.');
  const flow = flowOf(rules, run);
  const stage = (stop ? stop.stage : run.position.stage) ?? '';
  const hasNews = guidance !== '' || (hasPlanInForce(run) && adviceOn(run, ticket).length > 0);
  if (hasNews || !Object.hasOwn(flow.stages, stage)) return retry(instruction, guidance);
  const going = changed(withTrail(run, `${comment.author.name} resumed the work.`), {
    position: { stop: null },
  });
  return reply(
    { ...instruction, run: enter(going, stageOf(flow, stage).recoverAt ?? stage) },
    'Going on from where it stopped.',
  );
}
