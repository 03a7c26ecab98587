import type { Change } from '../change.ts';
import { withEvidence } from '../commands/evidence.ts';
import { failed, notRun, passed, type Gate, type Outputs, type Verdict } from '../gate.ts';
import type { Tools } from '../tools.ts';
import { askerFor, materialFor } from './judges.ts';
import { panelFor, panelOptions, runPanel, type Seat } from './panel.ts';
import { nextReportName } from './report-names.ts';
import { panelReport } from './review-comment.ts';

/** Runs the reviewers that are chosen by what the change touches. */
export const panelGate: Gate = (change, tools) =>
  judgeByPanel(panelFor(change.diff.changes, tools.playbook, panelOptions(tools.lane)), change, tools);

/** All must approve. */
export async function judgeByPanel(seats: Seat[], change: Change, tools: Tools): Promise<Verdict> {
  if (seats.length === 0) return notRun('The change calls for no reviewer beside the critic.');

  const drivesTheApplication = seats.some(({ name }) => name === 'interface');
  const driven = drivesTheApplication ? await tools.commands.run(change, change.head, ['interface']) : [];
  const evidence = withEvidence(change.found.evidence, driven);
  const material = await materialFor({ ...change, found: { ...change.found, evidence } }, tools);
  const panel = await runPanel(seats, material, tools.playbook, askerFor(change, tools));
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
    const names = seats.map((seat) => (seat.inPlaceOf ? `${seat.name} with ${seat.inPlaceOf}` : seat.name));
    const trail = `The panel approved: ${names.join(', ')} (${name}).`;
    return { ...outputs, ...passed(trail), trail };
  }
  const reason = `The panel objected: ${objectors.map((objector) => objector.name).join(', ')} (${name}).`;

  return { ...outputs, ...failed(reason, findings) };
}
