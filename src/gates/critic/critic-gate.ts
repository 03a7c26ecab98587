import type { Effects } from '../../run/step-result.ts';
import { playbookIn, type Context } from '../../steps/support/context.ts';
import { goesOn, rejection, type Gate } from '../gate.ts';
import { askerFor, materialFor } from './judges.ts';
import { reviewReport } from './report.ts';
import { nextReportName } from './report-names.ts';
import { reviewChange } from './review.ts';
import { reviewComment } from './review-comment.ts';
import { Review } from './review-score.ts';

export const criticGate: Gate = {
  name: 'critic',
  kind: 'opinion',
  async judge(context, subject) {
    const { run, ticket } = context;
    const material = { ...(await materialFor(context, subject)), previous: await previousReview(context) };
    const graded = await reviewChange(material, playbookIn(context), askerFor(context, subject));
    if (graded.kind === 'broken') return { kind: 'blocked', reason: graded.reason };

    const { review } = graded;
    const { verdict, total } = review;
    const name = nextReportName(context, 'review');
    const files = [...new Set(material.changes.map(({ path }) => path))];
    const entry = {
      name,
      round: run.round,
      reviewer: 'critic',
      verdict,
      total: review.scores.length > 0 ? total : null,
      commit: subject.head,
    };
    const effects: Effects = {
      changes: { reviews: [...run.reviews, entry], previousReview: verdict === 'pass' ? null : name },
      artefacts: [
        {
          name,
          text: reviewReport({
            key: ticket.key,
            name,
            review,
            commit: subject.head,
            commits: material.commits,
            files,
          }),
        },
        { name: `${name}.json`, text: JSON.stringify(review) },
      ],
      deliveries: [
        { kind: 'attachment', name },
        { kind: 'comment', marker: name, body: reviewComment(review, name) },
      ],
    };
    switch (verdict) {
      case 'pass': {
        const trail = `The critic passed it with ${total}/10 (${name}).`;
        return { ...effects, ...goesOn('passed', trail), trail };
      }
      case 'fail':
        return {
          ...effects,
          ...rejection(subject, `The critic rejected it with ${total}/10 (${name}).`, review.findings),
        };
      case 'escalate':
        return {
          ...effects,
          kind: 'blocked',
          reason: `The critic asks for a person: ${review.escalate ?? ''}`,
        };
    }
  },
};

async function previousReview({ store, run }: Context): Promise<Review | null> {
  const stored =
    run.previousReview === null ? null : await store.artefact(run.id, `${run.previousReview}.json`);
  return stored === null ? null : Review.parse(JSON.parse(stored));
}
