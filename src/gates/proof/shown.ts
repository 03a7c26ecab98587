import { code, codeBlock, oneLine, paragraphs, section } from '../../basics/markdown.ts';
import type { Finding } from '../../run/finding.ts';
import type { Before, ChangedTest, ProvedCriterion, ProvingTest, Tested } from '../../run/tested.ts';

export const NOT_PROVED = 'not proved by a test';

const BEFORE: Record<Before, string> = {
  passed: 'passed',
  failed: 'failed an assertion',
  errored: 'failed with an error',
  'did not load': 'failed to load or compile',
  'not run': 'not run',
};

export function describeTest({ name, before, why }: ProvingTest): string {
  return `${code(name)}: ${BEFORE[before]} without the change${why && ` (${code(why)})`}, and passes with it`;
}

/** Marks a criterion or an assumption whose words a correction has made out of date. */
export function asChanged(correction: string | undefined): string {
  return correction === undefined ? '' : ` (as changed by ${correction})`;
}

export const PROOF_HEADINGS = ['Tests', 'Before', 'After'];

/** The cells under those headings. */
export function proofCells(tests: ProvedCriterion['tests']): string[] {
  if (tests.length === 0) return [NOT_PROVED, '', ''];
  const before = tests.map((test) => BEFORE[test.before]);
  return [
    tests.map(({ name }) => code(name)),
    new Set(before).size === 1 ? before.slice(0, 1) : before,
    ['passed'],
  ].map((cells) => cells.join('; '));
}

function describeEdit({ before, after }: ChangedTest): string {
  const lines = (text: string, sign: string): string[] =>
    text === '' ? [] : text.split('\n').map((line) => `${sign} ${line}`);
  return [...lines(before, '-'), ...lines(after, '+')].join('\n');
}

export function changedTestsSection(changed: ChangedTest[]): string | false {
  const entries = changed.map((test) =>
    paragraphs(
      `${code(test.name)}: ${oneLine(test.reason ?? 'No plan names it.')}`,
      describeEdit(test) !== '' && codeBlock(describeEdit(test), 'diff'),
    ),
  );
  return changed.length > 0 && paragraphs('**Existing tests that change or go**', ...entries);
}

export function survivorsSection({ mutants }: Tested): string | false {
  const survivors = mutants?.survivors ?? [];
  return section(
    '**Faults that the tests did not notice**',
    survivors.map(({ file, line, fault }) => `${code(`${file}:${line}`)}: ${fault}`),
  );
}

/** What a critic, or the reader of `review`, should weigh. */
export function notesOn({ changed, mutants }: Tested): Finding[] {
  return [
    ...changed.map((test): Finding => {
      const standing =
        test.reason === null
          ? 'is rewritten, and its old version does not pass on the new code.'
          : `may change or go, by the plan: ${test.reason}`;
      const text = `The existing test ${test.name} ${standing}\n${describeEdit(test)}`.trim();
      return {
        source: 'oldTests',
        severity: test.reason === null ? 'important' : 'suggestion',
        ...(test.file && { file: test.file }),
        text,
      };
    }),
    ...(mutants?.survivors ?? []).map(({ file, line, fault }): Finding => {
      return {
        source: 'mutants',
        severity: 'suggestion',
        file,
        line,
        text: `A mutant survived. The tests still pass with this fault: ${fault}.`,
      };
    }),
  ];
}
