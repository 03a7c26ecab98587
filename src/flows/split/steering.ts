import { enter, type ApprovalRules, type Flow } from '../../run/flow.ts';
import type { Act } from '../../run/parts/decisions.ts';
import { changed, withTrail, type Run } from '../../run/run.ts';
import { actName } from '../../run/steering/from-parent.ts';
import { reply, type Instruction } from '../../run/steering/reply.ts';
import { flowOf, mayApprove } from '../../run/steering/rules.ts';
import { stoppingParts, withSplit } from '../stopping-parts.ts';
import { stateOf } from './state.ts';

export const APPROVAL: ApprovalRules = {
  stopMarker: /^stop-/,
  claim: () =>
    "The split is approved already. To approve the parts' plans that are waiting, comment `@agent approve all`.",
  due: () => null,
};

/** What a person does to a split ticket is done to its parts, or is answered with where to do it. */
export const STEERING: NonNullable<Flow['steering']> = {
  afterMove(before, { id, to }, usual) {
    const run = usual();
    if (before.position.state === 'finished' || to === 'planApproved') return run;
    const act = { via: 'move', id } as const;
    const hasLeft = run.position.state === 'parked' || run.position.flow !== before.position.flow;
    return hasLeft ? stoppingParts(run, act) : withSplit(run, { resumedBy: actName(act) });
  },

  afterCommand(instruction, command, usual) {
    const { run, comment, rules } = instruction;
    const act = { via: 'comment', id: comment.id } as const;
    const isAllowed = mayApprove(comment.author, rules.approvers);
    if (command.kind !== 'critic' && run.position.state === 'finished') return usual();
    switch (command.kind) {
      case 'stop':
        return stoppingParts(usual(), act);
      case 'split': {
        const next = usual();
        return next.position.flow === run.position.flow ? next : stoppingParts(next, act);
      }
      case 'approve':
        return command.all && isAllowed ? approveAll(instruction) : usual();
      case 'resume':
      case 'retry':
        return isAllowed ? goOn(instruction, act) : usual();
      case 'critic':
      case 'reject':
      case 'assume':
      case 'override':
      case 'unknown':
        return reply(
          instruction,
          `**This ticket is split, and has no code of its own.** ${onAPart(run)} Here, \`@agent\` takes \`approve all\`, \`stop\`, \`resume\`, and \`split\` to divide it anew.`,
        );
    }
  },
};

function onAPart({ planning: { split } }: Run): string {
  return `Comment on the part that you mean${split ? `: ${split.parts.map(({ key }) => key).join(', ')}` : ''}.`;
}

function isStopped({ position }: Run): boolean {
  return position.stop !== null || position.state === 'parked';
}

function approveAll(instruction: Instruction): Run {
  const { run, comment } = instruction;
  if (isStopped(run))
    return reply(
      instruction,
      '**Nothing is approved:** this ticket has stopped. Comment `@agent resume` first.',
    );
  return changed(run, { flowState: { approveAll: [...stateOf(run).approveAll, comment.id] } });
}

function goOn(instruction: Instruction, act: Act): Run {
  const { run, comment, rules } = instruction;
  if (!isStopped(run)) return reply(instruction, `This ticket has not stopped. ${onAPart(run)}`);
  const { entries } = flowOf(rules, run);
  const going = changed(withTrail(run, `${comment.author.name} resumed the work.`), {
    position: { stop: null },
  });
  // If some parts are still to be filed, the approval is checked again first.
  const entry = run.planning.split?.version === run.planning.plan?.version ? entries.retry : entries.approve;
  return reply(
    { ...instruction, run: enter(withSplit(going, { resumedBy: actName(act) }), entry) },
    'Going on from where it stopped.',
  );
}
