import { withEvidence } from '../commands/evidence.ts';
import { failed, notRun, passed, type Gate, type Outputs } from '../gate.ts';
import { askerFor, materialFor } from './judges.ts';
import { panelFor, runPanel } from './panel.ts';
import { nextReportName } from './report-names.ts';
import { panelReport } from './review-comment.ts';

/** The reviewers that the change's measured reach calls for. All must approve. */
export const panelGate: Gate = async (change, tools) => {
  const {
    lane: { highRisk, commands },
    playbook,
  } = tools;
  const reviewers = panelFor(change.diff.changes, playbook, {
    highRisk,
    hasInterfaceCommand: commands.interface !== undefined,
  });
  if (reviewers.length === 0) return notRun('The change calls for no reviewer beside the critic.');

  const drivesTheApplication = reviewers.some(({ name }) => name === 'interface');
  const driven = drivesTheApplication ? await tools.commands.run(change, change.head, ['interface']) : [];
  const evidence = withEvidence(change.found.evidence, driven);
  const material = await materialFor({ ...change, found: { ...change.found, evidence } }, tools);
  const panel = await runPanel(reviewers, material, playbook, askerFor(change, tools));
  const critics = change.found.remaining.filter(({ source }) => source === 'critic');
  // An override of the reviewer who gave no answer waives the whole panel, so what the others found is shown too.
  if (panel.kind === 'broken')
    return {
      ...failed(panel.reason, panel.findings, 'person'),
      found: { remaining: [...critics, ...panel.findings] },
    };

  const name = nextReportName(change, 'panel');
  const entry = { name, round: change.past.round, total: null, commit: change.head };
  const findings = panel.reviews.flatMap((review) => review.findings);
  const outputs: Outputs = {
    found: { evidence, remaining: [...critics, ...findings] },
    reviews: panel.reviews.map((review) => ({
      ...entry,
      reviewer: review.name,
      verdict: review.approved ? 'pass' : 'fail',
    })),
    artefacts: [{ name, text: panelReport(change.ticket.key, change.head, panel.reviews) }],
    deliveries: [{ kind: 'attachment', name }],
  };
  const objectors = panel.reviews.filter(({ approved }) => !approved);
  if (objectors.length === 0) {
    const trail = `The panel approved: ${reviewers.map((reviewer) => reviewer.name).join(', ')} (${name}).`;
    return { ...outputs, ...passed(trail), trail };
  }
  const reason = `The panel objected: ${objectors.map((objector) => objector.name).join(', ')} (${name}).`;

  return { ...outputs, ...failed(reason, findings) };
};
