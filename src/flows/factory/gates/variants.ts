import { isTestFile } from '../../../basics/file-kinds.ts';
import { code } from '../../../basics/markdown.ts';
import { isListed } from '../../../basics/paths.ts';
import { judgeByPanel } from '../../../gates/critic/panel-gate.ts';
import { panelOptions } from '../../../gates/critic/panel.ts';
import { failed, passed, type Gate } from '../../../gates/gate.ts';
import { gateNamed } from '../../../gates/table.ts';
import { gateStep } from '../../../steps/support/gate-step.ts';
import { haltForGuarded, misrouted } from '../requests.ts';
import { stateOf } from '../state.ts';
import { seatsFor } from './seats.ts';

/** With no approved plan to unlock a protected path, writing to one is a question for a person, not a fault. */
export const haltingGuards = gateStep(gateNamed('guards'), {
  async onFailure(context, { next, findings = [] }) {
    if (next !== 'repair' || findings.some(({ source }) => source === 'secrets')) return null;
    const paths = findings.flatMap(({ source, file }) => (source === 'protected' && file ? file : []));
    const halt = await haltForGuarded(context, paths);
    return halt && { ...halt, changes: { ...halt.changes, build: { findings } } };
  },
});

const noTestTouched: Gate = async ({ diff }, { lane }) => {
  const isTest = (path: string): boolean => isTestFile(path) || isListed(path, lane.testFiles);
  const touched = diff.changes.filter(({ status, oldPath }) => status !== 'added' && isTest(oldPath));
  if (touched.length === 0) return passed('No existing test was touched.');
  const names = touched.map(({ oldPath }) => code(oldPath)).join(', ');
  return failed(`This is not a chore, because a test had to change: ${names}.`, []);
};

/** A chore that had to change a test has changed behaviour. */
export const untouchedTests = gateStep(
  { name: 'untouchedTests', kind: 'opinion', load: async () => noTestTouched },
  { onFailure: async ({ run }, { reason }) => misrouted(run, reason) },
);

export const fullPanel = gateStep(gateNamed('panel'), {
  judge: (run) => (change, tools) => {
    const seats = seatsFor(
      change.diff.changes,
      tools.playbook.reviewers,
      panelOptions(tools.lane),
      stateOf(run),
    );
    return judgeByPanel(seats, change, tools);
  },
});
