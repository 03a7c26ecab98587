import { enter } from '../flow.ts';
import { objectionIn } from '../old-verdicts.ts';
import { changed, hasPlanInForce, withTrail, type Run } from '../run.ts';
import { withSignal } from './corrections.ts';
import { reply, type Instruction } from './reply.ts';
import { flowOf } from './rules.ts';

/** Waives what one gate found on one commit, provided that the person had been shown it. */
export function override(instruction: Instruction, reason: string): Run {
  const { run, comment, rules } = instruction;
  const { judged } = run.review;
  if (reason === '') {
    return reply(
      instruction,
      'An override needs a reason, which the pull request will show: `@agent override REASON`.',
    );
  }
  const objection = objectionIn(run);
  if (run.position.stop === null || !hasPlanInForce(run) || judged === null || objection === null) {
    const wayOn = run.position.stop === null ? '' : ' To go on, comment `@agent retry`.';
    return reply(
      instruction,
      `**There is nothing to override:** no review or guard has stopped this ticket's newest commit with a finding that can be waived. A failed command, a secret and a gate that has not run never can.${wayOn}`,
    );
  }
  if (!wasShownTheStop(instruction)) {
    return reply(
      instruction,
      '**Nothing is waived:** the override came before the findings were on the ticket. Read them, and comment `@agent override REASON` again if it still holds.',
    );
  }

  const author = comment.author.name;
  const commit = judged.commit.slice(0, 8);
  const signalled = withSignal(instruction, 'override', reason);
  const added = { author, reason, commit: judged.commit, scope: judged.scope, ...objection };
  const overridden = changed(
    withTrail(signalled, `${author} overrode the ${objection.gate} gate on ${commit}.`),
    {
      position: { stop: null },
      decisions: { request: null, overrides: [...run.decisions.overrides, added] },
      build: { needsWriter: false, findings: [] },
      review: { judged: { ...judged, objection: null } },
    },
  );
  return reply(
    { ...instruction, run: enter(overridden, flowOf(rules, run).entries.override) },
    `What the ${objection.gate} gate found on commit ${commit} is waived. Every other gate still applies, and a secret is never waived.`,
  );
}

function wasShownTheStop({ run, comment, ticket, rules }: Instruction): boolean {
  const {
    entries,
    approval: { stopMarker },
  } = flowOf(rules, run);
  const isUnposted =
    run.position.stage === entries.stop ||
    run.position.outbox.some((delivery) => delivery.kind === 'comment' && stopMarker.test(delivery.marker));
  const stop = ticket.comments.findLastIndex(({ marker }) => stopMarker.test(marker ?? ''));
  return !isUnposted && stop >= 0 && stop < ticket.comments.findIndex(({ id }) => id === comment.id);
}
