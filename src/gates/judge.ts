import type { Found } from '../run/parts/review.ts';
import type { Change } from './change.ts';
import type { Verdict } from './gate.ts';
import type { GateRow } from './table.ts';
import type { Tools } from './tools.ts';
import { waiversOf } from './waivers.ts';

export type NamedVerdict = Verdict & { name: string };

/** The one way to call a gate. */
export async function judgeBy(
  { name, load }: Pick<GateRow, 'name' | 'load'>,
  change: Change,
  tools: Tools,
): Promise<Verdict> {
  return (await load())(change, tools, waiversOf(name, change));
}

/** Runs gates one after another, each seeing what the earlier ones found, up to the first verdict that `ends` it. */
export async function judgeInOrder(
  gates: GateRow[],
  change: Change,
  tools: Tools,
  ends: (verdict: NamedVerdict) => boolean,
): Promise<{ verdicts: NamedVerdict[]; found: Found }> {
  let { found } = change;
  const verdicts: NamedVerdict[] = [];
  for (const gate of gates) {
    const verdict = { ...(await judgeBy(gate, { ...change, found }, tools)), name: gate.name };
    found = { ...found, ...verdict.found };
    verdicts.push(verdict);
    if (ends(verdict)) break;
  }
  return { verdicts, found };
}
