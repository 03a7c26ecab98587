import { isTestFile } from '../../../basics/file-kinds.ts';
import { code } from '../../../basics/markdown.ts';
import { panelGate } from '../../../gates/critic/panel-gate.ts';
import { shows, touches } from '../../../gates/critic/reach.ts';
import { goesOn, type Gate } from '../../../gates/gate.ts';
import { guardsGate } from '../../../gates/guards/guards-gate.ts';
import { inPlan } from '../../../gates/guards/scope.ts';
import type { FileChange } from '../../../ports/file-change.ts';
import { laneIn, playbookIn } from '../../../steps/support/context.ts';
import { misrouted } from '../misrouted.ts';
import { haltForGuarded } from '../requests.ts';

/** With no approved plan to unlock a protected path, writing to one is a question for a person, not a fault. */
export const haltingGuardsGate: Gate = {
  ...guardsGate,
  async judge(context, subject) {
    const result = await guardsGate.judge(context, subject);
    if (result.kind !== 'rejected' || result.findings.some(({ source }) => source === 'secrets'))
      return result;
    const paths = result.findings.flatMap(({ source, file }) => (source === 'protected' && file ? file : []));
    const halt = await haltForGuarded(context, paths);
    return halt ? { ...halt, changes: { ...halt.changes, findings: result.findings } } : result;
  },
};

/** A chore that had to change a test has changed behaviour. */
export const untouchedTestsGate: Gate = {
  name: 'untouchedTests',
  kind: 'opinion',
  async judge(context, { scope }) {
    const isTest = (path: string): boolean => isTestFile(path) || inPlan(path, laneIn(context).testFiles);
    const touched = scope.changes.filter(({ status, oldPath }) => status !== 'added' && isTest(oldPath));
    if (touched.length === 0) return goesOn('passed', 'No existing test was touched.');
    return misrouted(
      context,
      `This is no chore, since a test had to change: ${touched.map(({ oldPath }) => code(oldPath)).join(', ')}.`,
    );
  },
};

/** The whole panel: the critic stands in for nobody, and the blast radius calls reviewers just as the diff does. */
export const fullPanelGate: Gate = {
  ...panelGate,
  judge(context, subject) {
    const { reach, route } = context.run.factory;
    const playbook = playbookIn(context);
    const reached = reach.map((path): FileChange => {
      return {
        path,
        oldPath: path,
        status: 'modified',
        kind: 'text',
        before: null,
        after: null,
        added: [],
        removed: [],
        patch: '',
      };
    });
    const reachesHighRisk = touches(reached, laneIn(context).highRisk);
    const reviewers = playbook.reviewers
      .filter(({ name }) => name !== 'acceptance' || route?.flow !== 'chore')
      .map((reviewer) => {
        const isReached =
          reviewer.when.some((sign) => shows(reached, sign)) || (reachesHighRisk && reviewer.onHighRisk);
        return { ...reviewer, criticStandsIn: false, always: reviewer.always || isReached };
      });
    return panelGate.judge({ ...context, playbookOf: () => ({ ...playbook, reviewers }) }, subject);
  },
};
