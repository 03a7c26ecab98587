import { messageOf } from '../../basics/errors.ts';
import type { Finding } from '../../run/finding.ts';
import { laneIn } from '../../steps/support/context.ts';
import { goesOn, type Gate } from '../gate.ts';
import { coverageArtefact, failureIn, runCommands, withEvidence } from './lane-commands.ts';

/** Measures the coverage of the changed lines, which caps the critic's score. A failed command is judged later, with the suite. */
export const coverageGate: Gate = {
  name: 'coverage',
  kind: 'command',
  async judge(context, subject) {
    const { store, run } = context;
    const { coverageReport } = laneIn(context);
    const evidence = await runCommands(context, subject, subject.head, ['coverage']);
    const report = await store.artefact(run.id, coverageArtefact(subject.tree));
    if (report === null) {
      const failure = failureIn([...run.evidence.filter(({ gate }) => gate !== 'red'), ...evidence]);
      if (failure) return goesOn('not run', `The ${failure.gate} command failed, so nothing was measured.`);
      if (coverageReport === undefined) {
        const why =
          evidence.length === 0
            ? 'The lane has no coverage command.'
            : 'The coverage command wrote no report that was found.';
        return goesOn('not run', why);
      }
      return {
        kind: 'blocked',
        reason: `No command wrote ${coverageReport}. Correct the lane's \`coverageReport\` or its coverage command.`,
      };
    }
    try {
      const { changedLineCoverage } = await import('./coverage.ts');
      const { covered, total, uncovered } = await changedLineCoverage(
        report,
        subject.scope.changes,
        subject.worktree.path,
      );
      const notes = uncovered.map(({ file, lines }): Finding => {
        return {
          source: 'coverage',
          severity: 'suggestion',
          file,
          text: `No test runs these changed lines: ${lines.slice(0, 30).join(', ')}.`,
        };
      });
      const passed = evidence.filter(({ result }) => result !== 'failed');
      return {
        ...(total === 0
          ? goesOn('not run', 'The coverage report measures none of the changed lines.')
          : goesOn('passed', `Tests run ${covered} of the ${total} changed lines.`)),
        changes: {
          coverage: total === 0 ? null : { covered, total },
          notes: [...run.notes, ...notes],
          evidence: withEvidence(run.evidence, passed),
        },
      };
    } catch (error) {
      return { kind: 'blocked', reason: `The coverage report cannot be read: ${messageOf(error)}` };
    }
  },
};
