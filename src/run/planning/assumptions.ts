import * as z from 'zod';
import type { Guidance } from '../parts/planning.ts';

export const Assumption = z.object({
  question: z.string(),
  default: z.string(),
  impact: z.enum(['low', 'high']),
});
export type Assumption = z.infer<typeof Assumption>;

/** As an agent gives it. With an `id`, it means one that is already made. */
export const StatedAssumption = Assumption.extend({ id: z.string().nullish().catch(null) });
export type StatedAssumption = z.infer<typeof StatedAssumption>;

/** Words that can come and go without changing what a question is about. "Not" and numbers are not among them. */
const FILLER = new Set(
  `a an the is are be it its this that of on in to for with as at by if when whether what which how do does should
  shall will would must can may we happen happens handle handled treat treated given`.split(/\s+/),
);
/** How much of the longer wording the shorter one must make up. */
const SAME_WORDING = 2 / 3;

/** The list only grows, so a place in it serves as an id. */
export function assumptionId(index: number): string {
  return `A${index + 1}`;
}

export function describeAssumption(item: Assumption, index: number): string {
  return `${assumptionId(index)}. ${item.question} Assumed: ${item.default} (${item.impact} impact)`;
}

/** In order of first appearance. One that is stated again keeps its first answer, and the higher impact. */
export function withAssumptions(known: Assumption[], added: StatedAssumption[]): Assumption[] {
  const all = [...known];
  for (const { id, ...item } of added) {
    const named = known.findIndex((_item, index) => assumptionId(index) === id?.trim().toUpperCase());
    const place = named === -1 ? all.findIndex((other) => restates(item, other)) : named;
    const first = all[place];
    if (first === undefined) all.push(item);
    else if (item.impact === 'high') all[place] = { ...first, impact: 'high' };
  }
  return all;
}

/** All the work's assumptions, with people's answers in place of those that they overruled. */
export function assumptionsOf(
  { build, planning }: { build: { assumptions: Assumption[] }; planning: { guidance: Guidance[] } },
  planned: Assumption[],
): Assumption[] {
  return withAssumptions(build.assumptions, planned).map((item) => {
    const overruling = planning.guidance.findLast(({ overrules }) => overrules?.question === item.question);
    return { ...item, default: overruling?.overrules?.answer ?? item.default };
  });
}

/**
 * For an agent that gives no id. To merge two different questions would hide one from the person, so no word may
 * stand in place of another, and a wording that adds words must come to the same answer.
 */
function restates(one: Assumption, other: Assumption): boolean {
  if (one.question === other.question) return true;
  const share = shareOf(one.question, other.question);
  return share === 1 || (share >= SAME_WORDING && shareOf(one.default, other.default) > 0);
}

/** How much of one text's words the other makes up, or 0 when each has a word that the other lacks. */
function shareOf(one: string, other: string): number {
  const [a, b] = [wordsOf(one), wordsOf(other)];
  const all = new Set([...a, ...b]);
  return all.size > 0 && all.size === Math.max(a.size, b.size) ? Math.min(a.size, b.size) / all.size : 0;
}

function wordsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/-?\d+|[\p{L}_]+|[<>=+*/%]+/gu) ?? [];
  return new Set(
    words.filter((word) => !FILLER.has(word)).map((word) => word.replace(/(?<=.{3})(ing|ed|es|s|e)$/, '')),
  );
}
