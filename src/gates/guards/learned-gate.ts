import { code, countOf } from '../../basics/markdown.ts';
import { hitsOf } from '../../knowledge/learned/guard.ts';
import { blockingFindings } from '../../run/finding.ts';
import { failed, notRun, passed, type Gate } from '../gate.ts';
import { stillOpen, waivedBy } from '../waivers.ts';

/** The guards that people have accepted with `learn accept`. */
export const learnedGate: Gate = async (change, { learned }, waivers) => {
  const guards = (await learned()).flatMap(({ id, text, forbids }) => (forbids ? { id, text, forbids } : []));
  if (guards.length === 0) return notRun('No learned guard applies to this lane.');
  const found = blockingFindings(
    'learned',
    guards.flatMap(({ id, text, forbids }) =>
      hitsOf(forbids, change.diff.changes).map((hit) => ({
        ...hit,
        text: `${id}: ${text}`,
        remedy: `Do without ${code(forbids.text)}.`,
      })),
    ),
  );
  if (found.length === 0) return passed(`Ran ${countOf(guards.length, 'learned guard')}.`);

  const findings = stillOpen(found, waivers);
  if (findings.length === 0) return waivedBy(waivers);
  const fired = guards.filter(({ id }) => findings.some(({ text }) => text.startsWith(`${id}:`)));
  return failed(`A learned guard fired: ${fired.map(({ id }) => id).join(', ')}.`, findings);
};
