import { inert } from '../basics/inert.ts';
import { code, oneLine, section, shorten } from '../basics/markdown.ts';
import { NOT_PROVED } from '../gates/proof/shown.ts';
import { correctionsOf } from '../run/planning/corrections.ts';
import type { Run } from '../run/run.ts';

/** For all corrections together, so that they leave room for the rest of a comment. */
const ALL_CHARACTERS = 8000;
const TESTS_SHOWN = 2;

/** Each correction, and what the critic made of it in the work as it stands. It opens whatever asks a person next. */
export function correctionsSection(run: Run): string | false {
  const corrections = correctionsOf(run);
  const brief = (text: string): string =>
    shorten(oneLine(text), Math.min(1000, Math.ceil(ALL_CHARACTERS / corrections.length / 2)));
  return section(
    '**Corrections**, which outrank the plan',
    corrections.map(({ id, author, text }) =>
      inert(`${id}, from ${author}: "${brief(text)}" ${outcomeOf(run, id, brief)}`),
    ),
  );
}

/** The id of the correction that, by the critic, changes that criterion or assumption. */
export function correctionOf({ review }: Run, id: string): string | undefined {
  return review.tested.criteria.findLast(({ verdict }) => verdict?.changes.includes(id))?.id;
}

function outcomeOf({ review }: Run, id: string, brief: (text: string) => string): string {
  // What the critic said of earlier work says nothing of this.
  if (review.gateResults.critic === undefined) return '**Not checked** by the critic in this work.';
  const { verdict, tests = [] } = review.tested.criteria.find((one) => one.id === id) ?? {};
  if (!verdict) return '**Not confirmed** by the critic, so please check it.';
  if (!verdict.met) return `**Not met:** ${brief(verdict.evidence)}`;
  const names = tests.slice(0, TESTS_SHOWN).map(({ name }) => code(name));
  const proof = names.length > 0 ? `tested by ${names.join(', ')}` : NOT_PROVED;
  return `**Met:** ${brief(verdict.evidence)} (${brief(proof)})`;
}
