import type { ProvedCriterion } from '../../run/tested.ts';
import type { Change } from '../change.ts';
import { failed, needsPerson, passed, type Gate, type Outputs } from '../gate.ts';
import { provedCriteria } from '../proof/criteria.ts';
import type { Tools } from '../tools.ts';
import { askerFor, materialFor } from './judges.ts';
import { nextReportName } from './report-names.ts';
import { reviewReport } from './report.ts';
import { reviewComment } from './review-comment.ts';
import { Review } from './review-score.ts';
import { reviewChange } from './review.ts';

export const criticGate: Gate = async (change, tools) => {
  const { ticket, head: commit, past } = change;
  const material = await materialFor(change, tools);
  const stored = past.previousReview === null ? null : await tools.artefact(`${past.previousReview}.json`);
  const previous = stored === null ? null : Review.parse(JSON.parse(stored));
  const graded = await reviewChange({ ...material, previous }, tools.playbook, askerFor(change, tools));
  const { tested } = change.found;
  if (graded.kind === 'broken') {
    const found = { tested: { ...tested, criteria: [] }, remaining: [], confirmed: [] };
    return { ...needsPerson(graded.reason), found };
  }

  const proved = await provedWithVerdicts(graded.review, change, tools);
  const criteria = graded.review.criteria.map((criterion) => ({
    ...criterion,
    tests: proved.find(({ id }) => id === criterion.id)?.tests,
  }));
  const review = { ...graded.review, criteria };
  const { verdict, total } = review;
  const name = nextReportName(change, 'review');
  const files = [...new Set(material.changes.map(({ path }) => path))];
  const score = review.scores.length > 0 ? total : null;
  const outputs: Outputs = {
    found: {
      tested: { ...tested, criteria: proved },
      remaining: review.findings,
      confirmed: (review.requests ?? []).flatMap(({ id, met }) => (met ? id : [])),
    },
    reviews: [{ name, round: past.round, reviewer: 'critic', verdict, total: score, commit }],
    previousReview: verdict === 'pass' ? null : name,
    artefacts: [
      {
        name,
        text: reviewReport({ key: ticket.key, name, review, commit, commits: material.commits, files }),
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
      return { ...outputs, ...passed(trail), trail };
    }
    case 'fail':
      return {
        ...outputs,
        ...failed(`The critic rejected it with ${total}/10 (${name}).`, review.findings),
      };
    case 'escalate':
      return {
        ...outputs,
        ...needsPerson(`The critic asks for a person: ${review.escalate ?? ''}`),
      };
  }
};

/** Each criterion and correction with its tests. A correction keeps what the critic said of it, for the next stop. */
async function provedWithVerdicts(review: Review, change: Change, tools: Tools): Promise<ProvedCriterion[]> {
  const answers = new Map(review.criteria.map((answer) => [answer.id, answer]));
  const asked = [...change.criteria, ...change.corrections];
  const proved = await provedCriteria(
    asked.map((criterion) => ({ ...criterion, named: answers.get(criterion.id)?.named })),
    change,
    tools,
  );
  return proved.map((criterion) => {
    const answer = answers.get(criterion.id);
    if (!answer || change.criteria.some(({ id }) => id === criterion.id)) return criterion;
    const { met, evidence, changes = [] } = answer;
    return { ...criterion, verdict: { met, evidence, changes } };
  });
}
