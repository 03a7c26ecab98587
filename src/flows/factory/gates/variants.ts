import { isTestFile } from '../../../basics/file-kinds.ts';
import { code } from '../../../basics/markdown.ts';
import { isListed } from '../../../basics/paths.ts';
import { shows, touches } from '../../../gates/critic/reach.ts';
import { failed, passed, type Gate } from '../../../gates/gate.ts';
import { gateNamed } from '../../../gates/table.ts';
import { gateStep } from '../../../steps/support/gate-step.ts';
import { haltForGuarded, misrouted } from '../requests.ts';
import { stateOf } from '../state.ts';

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
  return failed(`This is no chore, since a test had to change: ${names}.`, []);
};

/** A chore that had to change a test has changed behaviour. */
export const untouchedTests = gateStep(
  { name: 'untouchedTests', kind: 'opinion', load: async () => noTestTouched },
  { onFailure: async ({ run }, { reason }) => misrouted(run, reason) },
);

const UNCHANGED = { status: 'modified', kind: 'text', before: null, after: null, patch: '' } as const;

/** The whole panel: the critic stands in for nobody, and the blast radius calls reviewers just as the diff does. */
export const fullPanel = gateStep(gateNamed('panel'), {
  tools(tools, run) {
    const { reach, route } = stateOf(run);
    const reached = reach.map((path) => ({ ...UNCHANGED, path, oldPath: path, added: [], removed: [] }));
    const reachesHighRisk = touches(reached, tools.lane.highRisk);
    const reviewers = tools.playbook.reviewers
      .filter(({ name }) => name !== 'acceptance' || route?.flow !== 'chore')
      .map((reviewer) => {
        const isReached =
          reviewer.when.some((sign) => shows(reached, sign)) || (reachesHighRisk && reviewer.onHighRisk);
        return { ...reviewer, criticStandsIn: false, always: reviewer.always || isReached };
      });
    return { ...tools, playbook: { ...tools.playbook, reviewers } };
  },
});
