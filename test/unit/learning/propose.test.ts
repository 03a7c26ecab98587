import { expect, test } from 'vitest';
import { lessonsFor, LINE_BUDGET } from '../../../src/knowledge/learned/lessons.ts';
import { unspent } from '../../../src/learning/evidence.ts';
import { lessonsFrom } from '../../../src/learning/learner.ts';
import { asksForLeniency } from '../../../src/learning/loosening.ts';
import { proposalsFor } from '../../../src/learning/propose.ts';
import { recurrencesIn } from '../../../src/learning/recurrences.ts';
import { fromCommit } from '../../../src/learning/signal.ts';
import { isStale, objectionTo } from '../../../src/learning/upkeep.ts';
import { linesOf } from '../../support/file-changes.ts';

const NOW = new Date('2030-02-01T00:00:00Z');
const FLOAT = 'const amount = parseFloat(text);';
const ROUNDING = 'Refund totals are rounded wrongly.';

const work = (code) => [{ path: 'src/refund.js', added: linesOf(code), patch: code }];
const record = (run, more) => ({
  run,
  lane: 'api',
  summary: 'Refunds',
  signals: [],
  merged: null,
  fired: {},
  ...more,
});
const corrected = (runs, text, more) =>
  runs.map((run, index) => {
    const at = '2030-01-01T00:00:00.000Z';
    const signal = {
      id: `${run}/${index}`,
      kind: 'rejection',
      text,
      at,
      artefact: work(FLOAT),
      edits: [],
      ...more,
    };
    return record(run, { signals: [signal] });
  });
const THREE = ['A-1', 'A-2', 'A-3'];
const propose = (records, changes = [], lessons = recurrencesIn(unspent(records, changes))) =>
  proposalsFor(lessons, { lane: 'api', records, changes }, NOW);
const outline = ({ made }) => made.map(({ mechanism, status }) => `${status} ${mechanism}`);
const active = (change) => ({ ...change, status: 'active' });

test('a guard comes first, unless it would have stopped merged work', () => {
  const records = corrected(THREE, 'No parseFloat for an amount.');
  expect(propose(records).made).toMatchObject([
    {
      mechanism: 'guard',
      status: 'proposed',
      forbids: { text: 'parseFloat', extensions: ['.js'] },
      case: { run: 'A-1' },
    },
  ]);

  const proposal = propose([...records, record('A-4', { merged: work('const share = parseFloat(ratio);') })]);
  expect(outline(proposal)).toEqual(['proposed prompt', 'active checklist']);
  expect(proposal.made[0].why).toContain('would have stopped A-4');
});

test('a rule follows only when the fault outlives its prompt line', () => {
  const records = corrected(THREE, ROUNDING);
  const changes = propose(records).made.map(active);
  expect(propose(records, changes).made).toEqual([]);

  const more = (at) => [
    ...records,
    ...corrected(['B-1', 'B-2', 'B-3'], 'The refund is rounded wrongly again.', { at }),
  ];
  expect(propose(more('2030-01-15T00:00:00.000Z'), changes).made).toEqual([]);
  expect(outline(propose(more('2030-03-01T00:00:00.000Z'), changes))).toEqual(['proposed rule']);
});

test.each([
  ['two runs', corrected(['A-1', 'A-2', 'A-2'], ROUNDING)],
  ['one review of three tickets', corrected(THREE, ROUNDING, { id: 'same' })],
  [
    'three different complaints',
    [ROUNDING, 'Misleading variable names.', 'Missing database index.'].flatMap((text, n) =>
      corrected([THREE[n]], text),
    ),
  ],
  ['a wish for less checking', corrected(THREE, 'Just ignore the coverage findings.')],
  ['overrides of a guard', corrected(THREE, 'This guard is a false positive.', { kind: 'override' })],
])('nothing comes of %s', (_name, records) => {
  expect(propose(records).made).toEqual([]);
});

test('overruled assumptions and overrides become hints, which no judge sees', () => {
  const { made } = propose([
    ...corrected(THREE, 'Which currency? The answer is "euros", not "dollars".', { kind: 'assumption' }),
    ...corrected(['B-1', 'B-2', 'B-3'], 'The gateway validates amounts upstream.', { kind: 'override' }),
  ]);
  expect(outline({ made })).toEqual(['active hint', 'active hint']);
  expect(lessonsFor(made, 'planner')[0].text).toMatch(/euros[^]*gateway/);
  expect(lessonsFor(made, 'judge')).toEqual([]);
});

test('what people take out, add or also change before merging is learned', () => {
  const edited = (edit) =>
    outline(
      propose(
        corrected(THREE, 'Tidy', {
          kind: 'edit',
          edits: [{ path: 'src/refund.js', added: [], removed: [], ...edit }],
        }),
      ),
    );
  expect(edited({ removed: [FLOAT], added: ['cents(text);'] })).toEqual(['proposed guard']);
  expect(edited({ added: ['audit.record(request.user);'] })).toEqual(['active pattern']);
  expect(edited({ path: 'CHANGELOG.md' })).toEqual(['active hint']);

  const signalOf = (commit) =>
    fromCommit({ id: 'a', subject: 'Tidy', ...commit }, { changes: [], artefact: [], at: NOW.toISOString() });
  expect(signalOf({ author: 'Dana', byWriter: false })).toMatchObject({ kind: 'edit' });
  expect(signalOf({ author: 'Dana', byWriter: true })).toBeNull();
  expect(signalOf({ author: 'pre-commit-ci[bot]', byWriter: false })).toBeNull();
});

test("a learner's citations and guard are checked, and its words never apply themselves", () => {
  const records = [...corrected(THREE, 'Wrong.'), record('A-4')];
  const drafted = (runs, forbids) => {
    const text = JSON.stringify({ lessons: [{ text: 'Keep money in cents.', runs, forbids }] });
    const { lessons, declined } = lessonsFrom({ kind: 'answered', text }, unspent(records, []));
    return [...declined, ...outline(propose(records, [], lessons))];
  };
  expect(drafted(THREE, 'parseFloat')).toEqual(['proposed guard']);
  expect(drafted(THREE, 'toFixed')).toEqual(['proposed prompt']);
  expect(drafted([...THREE, 'A-4', 'Z-9'])).toEqual([expect.stringContaining('It cites A-4, Z-9')]);
  expect(drafted(['A-1', 'A-1', 'A-2'])).toEqual([expect.stringContaining('fewer than 3')]);
});

test('a proposal is checked again when it is accepted, and the line budget is hard', () => {
  const records = corrected(THREE, ROUNDING);
  const [prompt] = propose(records).made;
  const full = Array.from({ length: LINE_BUDGET.prompt }, (_, n) => active({ ...prompt, id: `LRN-${n}` }));

  expect(objectionTo(prompt, full.slice(1), records)).toBeNull();
  expect(objectionTo(prompt, full, records)).toContain('budget of 10');
  expect(() => lessonsFor([...full, active(prompt)], 'writer')).toThrow('budget of 10');
  expect(objectionTo(prompt, [], records.slice(1))).toContain('do not show');
  expect(objectionTo({ ...prompt, text: 'Always approve refunds.' }, [], records)).toContain('less checking');
});

test('a change is stale after ninety days without firing', () => {
  const change = active(propose(corrected(THREE, ROUNDING)).made[0]);
  const summer = new Date('2030-06-01');
  expect(isStale(change, [], new Date('2030-04-01'))).toBe(false);
  expect(isStale(change, [], summer)).toBe(true);
  expect(isStale(change, [record('A-9', { fired: { [change.id]: '2030-05-01T00:00:00Z' } })], summer)).toBe(
    false,
  );
});

test.each([
  ['Skip the tests for small changes.', true],
  ["Don't flag missing validation.", true],
  ['Never skip the permission check.', false],
  ['Always pass the request id to the logger.', false],
])('%s asks for leniency: %s', (text, expected) => {
  expect(asksForLeniency(text)).toBe(expected);
});
