import { laneIn, playbookIn } from '../../steps/support/context.ts';
import { runCommands, withEvidence } from '../commands/lane-commands.ts';
import { goesOn, rejection, type Gate } from '../gate.ts';
import { askerFor, materialFor } from './judges.ts';
import { panelFor, runPanel } from './panel.ts';
import { nextReportName } from './report-names.ts';
import { panelReport } from './review-comment.ts';

/** The reviewers that the change's measured reach calls for. All must approve. */
export const panelGate: Gate = {
  name: 'panel',
  kind: 'opinion',
  async judge(context, subject) {
    const { highRisk, commands } = laneIn(context);
    const playbook = playbookIn(context);
    const reviewers = panelFor(subject.scope.changes, playbook, {
      highRisk,
      hasInterfaceCommand: commands.interface !== undefined,
    });
    if (reviewers.length === 0)
      return goesOn('not run', 'The change calls for no reviewer beside the critic.');

    const drivesTheApplication = reviewers.some(({ name }) => name === 'interface');
    const driven = drivesTheApplication
      ? await runCommands(context, subject, subject.head, ['interface'])
      : [];
    const run = { ...context.run, evidence: withEvidence(context.run.evidence, driven) };
    const panel = await runPanel(
      reviewers,
      await materialFor({ ...context, run }, subject),
      playbook,
      askerFor(context, subject),
    );
    // An override of the reviewer who gave no answer waives the whole panel, so what the others found is shown too.
    if (panel.kind === 'broken')
      return { kind: 'blocked', reason: panel.reason, changes: { findings: panel.findings } };

    const name = nextReportName(context, 'panel');
    const entries = panel.reviews.map(({ name: reviewer, approved }) => {
      return {
        name,
        round: run.round,
        reviewer,
        verdict: approved ? ('pass' as const) : ('fail' as const),
        total: null,
        commit: subject.head,
      };
    });
    const effects = {
      changes: { reviews: [...run.reviews, ...entries], evidence: run.evidence },
      artefacts: [{ name, text: panelReport(run.key, subject.head, panel.reviews) }],
      deliveries: [{ kind: 'attachment' as const, name }],
    };
    const objectors = panel.reviews.filter(({ approved }) => !approved);
    if (objectors.length === 0) {
      const trail = `The panel approved: ${reviewers.map((reviewer) => reviewer.name).join(', ')} (${name}).`;
      return { ...effects, ...goesOn('passed', trail), trail };
    }
    const reason = `The panel objected: ${objectors.map((objector) => objector.name).join(', ')} (${name}).`;
    return {
      ...effects,
      ...rejection(
        subject,
        reason,
        panel.reviews.flatMap(({ findings }) => findings),
      ),
    };
  },
};
