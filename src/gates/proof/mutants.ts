import { digest } from '../../basics/digest.ts';
import { isDocumentation, isGenerated, isTestFile } from '../../basics/file-kinds.ts';
import { isListed } from '../../basics/paths.ts';
import type { FileChange } from '../../ports/file-change.ts';
import type { Mutation } from '../../ports/syntax.ts';
import { languageOf } from '../../syntax/languages.ts';
import type { Grounds } from './grounds.ts';

export interface Mutant extends Mutation {
  file: string;
  /** The file's text with the fault in it. */
  mutated: () => string;
}

/** No test is expected to run these. */
const NOT_SHIPPED =
  /(^|\/)(examples?|bench(es|marks?)?|docs?|\.\w+)\/|\.d\.[cm]?ts$|(^|\/)([^/]+\.config\.\w+|\.\w+rc\.\w+|setup\.py|build\.rs|noxfile\.py)$/;

/** Lowest first: a wrong answer says more about the tests than a crash does. */
const COST: Record<Mutation['kind'], number> = {
  condition: 0,
  value: 0,
  statement: 1,
  boundary: 1,
  constant: 2,
};

export function shippedCode({ changes, tools }: Grounds): FileChange[] {
  return changes.filter(
    ({ path, kind, added }) =>
      kind === 'text' &&
      added.length > 0 &&
      !NOT_SHIPPED.test(path) &&
      !isListed(path, tools.lane.testFiles) &&
      ![isTestFile, isDocumentation, isGenerated].some((is) => is(path)),
  );
}

/** Up to `count` faults in the changed lines, spread over files, lines and kinds. The same diff gives the same ones. */
export async function mutantsOf(grounds: Grounds, count: number): Promise<Mutant[]> {
  const files = shippedCode(grounds)
    .filter(({ path }) => languageOf(path))
    .map(({ path, after, added }) => ({
      path,
      text: after ?? '',
      mutate: added.map(({ number }) => number),
    }));
  const readings = await grounds.tools.readSources(files);
  const all = files.flatMap(({ path: file, text }, index) =>
    (readings[index]?.mutations ?? []).map((mutation): Mutant => ({
      ...mutation,
      file,
      mutated: () => text.slice(0, mutation.start) + mutation.text + text.slice(mutation.end),
    })),
  );
  // By content and not by place, so that the choice falls all over a long change and survives a shift of its lines.
  let left = all
    .map((mutant) => ({ mutant, order: digest([mutant.file, mutant.description]) }))
    .toSorted((a, b) => Number(a.order > b.order) - Number(a.order < b.order))
    .map(({ mutant }) => mutant);
  const chosen: Mutant[] = [];
  const costOf = (mutant: Mutant): number =>
    chosen.reduce((cost, { file, line, kind }) => {
      const isSameFile = file === mutant.file;
      return (
        cost +
        (isSameFile && line === mutant.line ? 4 : 0) +
        (isSameFile ? 1 : 0) +
        (kind === mutant.kind ? 0.5 : 0)
      );
    }, COST[mutant.kind]);
  while (chosen.length < count && left.length > 0) {
    const next = left.reduce((best, mutant) => (costOf(mutant) < costOf(best) ? mutant : best));
    chosen.push(next);
    left = left.filter((mutant) => mutant !== next);
  }
  return chosen;
}
