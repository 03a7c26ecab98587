import { code, countOf } from '../../basics/markdown.ts';
import { activeChanges } from '../../knowledge/learned/folder.ts';
import { hitsOf } from '../../knowledge/learned/guard.ts';
import { goesOn, rejection, type Gate } from '../gate.ts';
import { stillOpen, waivedBy, waiversOf } from '../waivers.ts';
import { blockingFindings } from './findings.ts';

/** The guards that people have accepted with `learn accept`. */
export const learnedGate: Gate = {
  name: 'learned',
  kind: 'rule',
  async judge({ run, learnedDir }, subject) {
    const guards = (await activeChanges(learnedDir, run.lane)).flatMap(({ id, text, forbids }) =>
      forbids ? { id, text, forbids } : [],
    );
    if (guards.length === 0) return goesOn('not run', 'No learned guard applies to this lane.');
    const found = blockingFindings(
      'learned',
      guards.flatMap(({ id, text, forbids }) =>
        hitsOf(forbids, subject.scope.changes).map((hit) => ({
          ...hit,
          text: `${id}: ${text}`,
          remedy: `Do without ${code(forbids.text)}.`,
        })),
      ),
    );
    if (found.length === 0) return goesOn('passed', `Ran ${countOf(guards.length, 'learned guard')}.`);
    const waivers = waiversOf('learned', run, subject);
    const findings = stillOpen(found, waivers);
    if (findings.length === 0) return waivedBy(waivers);
    const fired = guards.filter(({ id }) => findings.some(({ text }) => text.startsWith(`${id}:`)));
    return rejection(subject, `A learned guard fired: ${fired.map(({ id }) => id).join(', ')}.`, findings);
  },
};
