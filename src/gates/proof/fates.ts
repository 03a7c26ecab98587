import { sum } from '../../basics/lists.ts';
import type { WrittenTest } from './test-edits.ts';

/** What has become of a test or helper that was there before the change. */
export interface Fate {
  test: WrittenTest;
  /** The tests that take its place. None, when it is gone. */
  heirs: WrittenTest[];
  /** False when its only successor merely calls the same code, which a test of the new behaviour may do too. */
  isCertain: boolean;
}

const SAME_SUBSTANCE = 0.6;
const TABLE = /^(each|forEach|for|range|parametrize|ParameterizedTest|rstest|test_case|Theory|TestCase)$/;
const FRAMEWORK =
  /^(assert\w*|expect|to(Be|Contain|Equal|Have|Match|Strict|Throw)\w*|is(Not)?(EqualTo|True|False|Null|Empty)|(deep|strict|not)*equals?|same|ok|plan|raises|parametrize|(Error|Fatal|Log)f?|Run|Parallel|len|func|function|async|const|let|var|if|for|in|with|t|self|test|Test|it|pytest|got|want|err|nil|new|return|unwrap)$/i;

export function isNamesake(a: WrittenTest, b: WrittenTest): boolean {
  return a.holder === b.holder && a.isHelper === b.isHelper && a.titles.join('\0') === b.titles.join('\0');
}

export function isChanged({ test, heirs }: Fate): boolean {
  return !heirs.some(({ digest }) => digest === test.digest);
}

export function fatesOf(before: WrittenTest[], after: WrittenTest[], touched: WrittenTest[]): Fate[] {
  const candidates = touched.filter(({ isHelper }) => !isHelper);
  const certain = before.map((test): Fate => {
    const namesakes = after.filter((other) => isNamesake(test, other));
    const unchanged = namesakes.filter(({ digest }) => digest === test.digest);
    if (namesakes.length > 0 || test.isHelper)
      return { test, heirs: unchanged.length > 0 ? unchanged : namesakes, isCertain: true };
    const moved = candidates.filter((other) => isNew(other) && other.titles.at(-1) === test.titles.at(-1));
    const shares = candidates.map((other) => shareKept(test, other, before));
    const best = Math.max(SAME_SUBSTANCE, ...shares);
    return {
      test,
      heirs: moved.length > 0 ? moved : candidates.filter((_, index) => shares[index] === best),
      isCertain: true,
    };
  });

  function isNew(test: WrittenTest): boolean {
    return !before.some((old) => isNamesake(old, test));
  }

  // Unless it is a table, a new test that merely calls the same code can replace only one old test.
  const taken = new Set(certain.flatMap(({ heirs }) => heirs));
  return certain.map((fate) => {
    const { test, heirs } = fate;
    if (heirs.length > 0 || test.isHelper) return fate;
    const calls = test.calls.filter((name) => !FRAMEWORK.test(name));
    const possible = candidates
      .filter((other) => other.words.some((word) => TABLE.test(word)) || (isNew(other) && !taken.has(other)))
      .filter((other) => other.holder === test.holder || !test.holder.after || !other.holder.before)
      .filter((other) => calls.some((name) => other.words.includes(name)))
      .toSorted((a, b) => shareKept(test, b, before) - shareKept(test, a, before));
    const renamed = possible.find((other) => isNew(other) && tookItsPlace(test, other, before, after));
    const heir = renamed ?? possible[0];
    if (heir) taken.add(heir);
    return { test, heirs: heir ? [heir] : [], isCertain: renamed !== undefined };
  });
}

/** How much of a test is new in another. A word counts for less, the more of its file's tests have it. */
function shareKept(test: WrittenTest, other: WrittenTest, before: WrittenTest[]): number {
  const neighbours = before.filter(({ holder }) => holder === test.holder);
  const { before: was, after: is } = other.holder;
  const helpers = (is?.tests ?? []).filter(
    ({ isHelper, titles }) => isHelper && other.words.includes(titles.at(-1) ?? ''),
  );
  const reached = [other, ...helpers].flatMap(({ words }) => words);
  const had = before.filter((old) => isNamesake(old, other)).flatMap(({ words }) => words);
  const isOwn = (word: string): boolean => !FRAMEWORK.test(word) && !had.includes(word);
  // A table's rows may stand beside the test that reads them.
  const beside = other.calls.some((name) => !FRAMEWORK.test(name) && test.calls.includes(name))
    ? (is?.words ?? []).filter((word) => !was?.words.includes(word))
    : [];
  const gained = new Set([...reached, ...beside]);
  if (!test.words.some((word) => isOwn(word) && gained.has(word))) return 0;
  const weightOf = (word: string): number =>
    1 / neighbours.filter(({ words }) => words.includes(word)).length;
  const own = test.words.filter((word) => !FRAMEWORK.test(word));
  return sum(own.filter((word) => gained.has(word)).map(weightOf)) / sum(own.map(weightOf));
}

/** A test that was renamed and rewritten: it is in the old one's position, with a similar title. */
function tookItsPlace(
  test: WrittenTest,
  other: WrittenTest,
  before: WrittenTest[],
  after: WrittenTest[],
): boolean {
  const keptAbove = (one: WrittenTest, own: WrittenTest[], others: WrittenTest[]): number =>
    own.filter(
      (above) =>
        above.holder === one.holder &&
        above.endLine < one.line &&
        others.some((kept) => isNamesake(above, kept)),
    ).length;
  const [was = [], is = []] = [test, other].map(({ titles }) =>
    (titles.at(-1) ?? '')
      .split(/[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})/u)
      .map((word) => word.toLowerCase())
      .filter((word) => word !== '' && word !== 'test'),
  );
  const shared = new Set(was.filter((word) => is.includes(word))).size;
  return (
    test.holder === other.holder &&
    shared / Math.min(new Set(was).size, new Set(is).size) >= SAME_SUBSTANCE &&
    keptAbove(test, before, after) === keptAbove(other, after, before)
  );
}
