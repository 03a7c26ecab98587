import { messageOf } from '../../basics/errors.ts';
import type { Finding } from '../../run/finding.ts';
import { needsPerson, notRun, passed, type Gate } from '../gate.ts';
import { failureIn, withEvidence } from './evidence.ts';
import { coverageArtefact } from './executor.ts';

/** Measures the coverage of the changed lines, which caps the critic's score. A failed command is judged later, with the suite. */
export const coverageGate: Gate = async (
  change,
  { lane: { coverageReport, directory }, commands, artefact },
) => {
  const evidence = await commands.run(change, change.head, ['coverage']);
  const report = await artefact(coverageArtefact(change.tree));
  if (report === null) {
    const failure = failureIn([...change.found.evidence.filter(({ gate }) => gate !== 'red'), ...evidence]);
    if (failure) return notRun(`The ${failure.gate} command failed, so nothing was measured.`);
    if (coverageReport === undefined) {
      const why =
        evidence.length === 0
          ? 'The lane has no coverage command.'
          : 'The coverage command wrote no report that was found.';
      return notRun(why);
    }
    return needsPerson(
      `No command wrote ${coverageReport}. Correct the lane's \`coverageReport\` or its coverage command.`,
    );
  }
  try {
    const { changedLineCoverage } = await import('./coverage.ts');
    const { covered, total, uncovered } = await changedLineCoverage(
      report,
      change.diff.changes,
      change.worktree.path,
      directory,
    );
    const notes = uncovered.map(({ file, lines }): Finding => {
      const text = `No test runs these changed lines: ${lines.slice(0, 30).join(', ')}.`;
      return { source: 'coverage', severity: 'suggestion', file, lines, text };
    });
    const passes = evidence.filter(({ result }) => result !== 'failed');
    return {
      ...(total === 0
        ? notRun('The coverage report measures none of the changed lines.')
        : passed(`Tests run ${covered} of the ${total} changed lines.`)),
      found: {
        coverage: total === 0 ? null : { covered, total },
        notes: [...change.found.notes, ...notes],
        evidence: withEvidence(change.found.evidence, passes),
      },
    };
  } catch (error) {
    return needsPerson(`The coverage report cannot be read: ${messageOf(error)}`);
  }
};
