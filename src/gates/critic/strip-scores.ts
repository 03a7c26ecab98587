import { FULL_MARKS } from '../../agents/prompts/rubric.ts';

interface Scale {
  id: string;
  name: string;
  max: number;
}

const REMOVED = '[score removed]';

// Every repeat is bounded, since the text comes from a model and may be of any length and shape.
const GAP = '[\\s*_`~]{0,8}';
const SEPARATOR = `[\\s*_\`~"':=|()[\\]–—-]{1,12}`;
const WORD_START = '(?<![a-z\\d])';
const SPELLED = 'zero|one|two|three|four|five|six|seven|eight|nine|ten';
const DIGITS = '\\d{1,3}(?:[.,]\\d{1,2})?';
const NUMBER = `(?:${DIGITS}|${SPELLED})`;
const OUT_OF = `${GAP}(?:[/⁄]|out[ -]of(?: a possible)?)${GAP}`;

/** Not in the middle of a word, path, date, time or longer number. */
const STANDS_ALONE = '(?<![a-z\\d/\\\\#$]|[a-z\\d][._-]|\\d:|\\.[a-z]{1,5}:)';
const ENDS = '(?![a-z\\d%]|[./:_-][a-z\\d]|,\\d)';
const COUNTED =
  'of|tests?|cases|lines|files|branches|paths|calls|callers|requests|retries|times|runs|items|rows|criteria|bugs|issues|errors|ms|seconds';
const COUNTS_NOTHING = `(?!${GAP}(?:${COUNTED})\\b)`;
const ENDS_PHRASE = `(?=${GAP}(?:$|[.,;:!?)|\\]–—-]|(?:points?|overall|for|because|but|and|at best)\\b))`;

const SCORING = 'scor(?:es?|ed|ing)|rat(?:ing|ed)|grad(?:e|ed)|marks';
const LINK =
  'is|are|was|were|of|at|to|a|an|it|this|gets?|earns?|only|just|now|still|stays|remains|capped|dropped|fell|rose|from|would be';

/** Removes what reads as a score, with or without Markdown in it, and leaves other numbers, paths and dates alone. */
export function stripScores(text: string, scales: Scale[]): string {
  const highest = Math.max(FULL_MARKS, ...scales.map(({ max }) => max));
  const ranges = [...new Set([FULL_MARKS, ...scales.map(({ max }) => max)])].flatMap((max) => [
    String(max),
    ...SPELLED.split('|').slice(max, max + 1),
  ]);
  const dimension = scales.flatMap(({ id, name }) => [id, name].map(loosely)).join('|');
  const links = `(?:${SEPARATOR}(?:${LINK})){0,4}${SEPARATOR}`;
  const fraction = `${NUMBER}(?:${OUT_OF}|${GAP}of${GAP})${NUMBER}`;
  const moved = `(?:${GAP}(?:to|->|→)${GAP}${DIGITS})?`;
  const labelled = `${WORD_START}(?:${SCORING}|${dimension})${links}`;
  const summed = `${WORD_START}(?:total|overall)(?:${GAP}(?:[:|]|of|an?)${GAP}|\\s${GAP})`;
  const range = `(?:${ranges.join('|')})(?:\\.0)?`;

  // Each is what comes before the score, the score, and what must come after.
  const forms = [
    [`${WORD_START}(?:${SCORING})${links}`, `\\d{1,2}(?:\\.\\d)?(?:${GAP}[/,+]${GAP}\\d{1,2}){1,9}`, ''],
    [`(?:${labelled}|${WORD_START}(?:total|overall)${links})`, fraction, COUNTS_NOTHING],
    [STANDS_ALONE, `${NUMBER}${OUT_OF}${range}`, COUNTS_NOTHING],
    [STANDS_ALONE, `${DIGITS}${GAP}of${GAP}${range}`, ENDS_PHRASE],
    [labelled, `${DIGITS}${moved}`, COUNTS_NOTHING],
    [labelled, NUMBER, ENDS_PHRASE],
    [summed, DIGITS, ENDS_PHRASE],
    [`${WORD_START}(?:g[ai]ve|giving|rate|award(?:ed)?|deserves|worth)${links}`, DIGITS, ENDS_PHRASE],
    [STANDS_ALONE, DIGITS, `(?=${GAP}(?:points?\\b|pts\\b|(?:for|on|in)${GAP}(?:${dimension})))`],
  ];
  return forms.reduce(
    (rest, [before, score, after]) =>
      rest.replace(
        new RegExp(`(${before})(${score})${ENDS}${after}`, 'gim'),
        (whole: string, lead: string, found: string) => (isTooLarge(found, highest) ? whole : lead + REMOVED),
      ),
    text,
  );
}

/** Such as a credit score of 720. A fraction like 85/100 is a score whatever its size. */
function isTooLarge(found: string, highest: number): boolean {
  return Number(found) > highest;
}

/** Matches `codeQuality`, `code quality` and `code_quality` alike. */
function loosely(name: string): string {
  return name
    .split(/[\s_-]+|(?<=[a-z])(?=[A-Z])/)
    .map((word) => word.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&'))
    .join('[\\s_-]?');
}
