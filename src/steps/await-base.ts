import { digest } from '../basics/digest.ts';
import { paragraphs } from '../basics/markdown.ts';
import { fetchTips } from '../branches/branches.ts';
import { laneIn, repositoryIn, workIn } from '../branches/context.ts';
import { findingsInBrief } from '../gates/critic/review-comment.ts';
import { sayOnce, type Step } from './support/context.ts';

/** A failure that the base shares is not the writer's, so the run waits for somebody to mend the base. */
export const awaitBase: Step<'build'> = {
  async run(context) {
    const { run, ticket } = context;
    const work = workIn(run);
    const repository = await repositoryIn(context);
    const tips = await fetchTips(context, repository, work);
    const seen = digest([tips.base, tips.lane]);
    const lacksBase = !(await repository.contains(work.head, tips.base));
    const hasMoved = run.position.wait
      ? run.position.wait.seen !== seen
      : lacksBase || (tips.lane !== null && tips.lane !== work.laneTip);
    if (hasMoved) {
      // The proof must not take the old base's failure for the new tests'.
      const cutFrom = tips.lane !== null && tips.lane !== work.laneTip ? tips.lane : tips.base;
      const moved = { ...work, merging: lacksBase ? tips.base : null, cutFrom };
      return {
        kind: 'passed',
        trail: 'The base has moved.',
        changes: { build: { findings: [], work: moved } },
      };
    }
    const body = paragraphs(
      `**Waiting: the base branch is red too**, so this failure is not the change's, and no attempt is used.`,
      `Mend ${tips.lane === null ? laneIn(context).base : work.laneBranch} and the work goes on by itself. To have the writer try anyway, comment \`@agent retry\` with guidance.`,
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
    const { base } = laneIn(context);
    const { laneBranch } = workIn(context.run);
    const tips = await (await repositoryIn(context)).peek([base, laneBranch], 0);
    return { seen: digest([tips.get(base), tips.get(laneBranch) ?? null]), free: false };
  },
};
