import { section, shorten } from '../../basics/markdown.ts';
import type { Criterion } from '../plan.ts';
import type { Run } from '../run.ts';

const AMENDMENT_CHARACTERS = 1000;

/** People's guidance as criteria, oldest first: COR1, COR2 and so on. `question` is that of an overruled assumption. */
export function correctionsOf({
  planning,
}: Run): (Criterion & { author: string; question: string | undefined })[] {
  return planning.guidance.map(({ author, body, overrules }, index) => ({
    id: `COR${index + 1}`,
    text: body,
    author,
    question: overrules?.question,
  }));
}

/** Heads the plan wherever it is shown. The stored plan stays as it was written, since its digest is checked. */
export function amendments(corrections: Criterion[]): string | false {
  return section(
    '**Amended by a person.** Where the rest of this plan differs, these hold:',
    corrections.map(({ id, text }) => `${id}: ${shorten(text, AMENDMENT_CHARACTERS)}`),
  );
}
