import { digest } from '../basics/digest.ts';
import { paragraphs } from '../basics/markdown.ts';
import { laneIn, workIn, type RunContext } from '../branches/context.ts';
import { baseResultId } from '../gates/commands/base-result.ts';
import { findingsInBrief } from '../gates/critic/review-comment.ts';
import { sayOnce, type Step } from './support/context.ts';
import { baseNow, peekAtBase, type BaseNow } from './support/moved-base.ts';

/** A failure that the base shares is not the writer's, so the run waits for somebody to fix the base or the lane. */
export const awaitBase: Step<'build'> = {
  async run(context) {
    const { run, ticket } = context;
    const { tips, branch, hasMoved, work } = await baseNow(context);
    const seen = seenIn(context, tips);
    if (run.position.wait ? run.position.wait.seen !== seen : hasMoved) {
      return {
        kind: 'passed',
        trail: hasMoved ? 'The base has moved.' : "The lane's config has changed.",
        changes: { build: { findings: [], work: hasMoved ? work : workIn(run) } },
      };
    }
    const body = paragraphs(
      `**Waiting: the base branch is red too.** The same command fails there without this ticket's change, so no attempt is used.`,
      `Fix ${branch}, and this ticket will continue. To have the writer try anyway, comment \`@agent retry\` with guidance.`,
      findingsInBrief(run.build.findings),
    );
    return {
      kind: 'waiting',
      reason: 'The base is red too.',
      seen,
      deliveries: sayOnce(ticket, `red-base-${run.history.round}`, body),
    };
  },

  async watch(context) {
    return { seen: seenIn(context, await peekAtBase(context)), free: false };
  },
};

function seenIn(context: RunContext, tips: BaseNow['tips']): string {
  const lane = laneIn(context);
  return digest([tips, baseResultId({ ...context, lane }, ''), lane.commands, lane.knownFailures]);
}
