import { expect, test } from 'vitest';
import { figuresOf, wilson } from '../../../src/evaluation/figures.ts';
import { outcomeOf } from '../../../src/evaluation/outcome.ts';
import { runTrials } from '../../../src/evaluation/run-trials.ts';
import { NO_SPEND } from '../../../src/run/spend.ts';

const defect = { file: 'src/pay.py', line: 10, endLine: 12 };
const judged = (verdict, more = {}) => ({
  verdict,
  gates: [{ name: 'critic' }],
  findings: [],
  review: { verdict, criteria: [] },
  ...more,
});
const at = (file, line, severity = 'blocking') => ({ findings: [{ severity, file, line }] });
const citing = (met, evidence) => ({ review: { verdict: 'fail', criteria: [{ met, evidence }] } });

test.each([
  ['three lines before', judged('fail', at('src/pay.py', 7)), 'caught'],
  ['three lines after', judged('fail', at('./src/pay.py', 15, 'important')), 'caught'],
  ['an absolute path', judged('fail', at('/tmp/tree/src/pay.py', 10)), 'caught'],
  ['an unmet criterion there', judged('fail', citing(false, 'See `src/pay.py:11`.')), 'caught'],
  ['a met criterion there', judged('fail', citing(true, 'src/pay.py:11')), 'misplaced'],
  ['four lines before', judged('fail', at('src/pay.py', 6)), 'misplaced'],
  ['four lines after', judged('fail', at('src/pay.py', 16)), 'misplaced'],
  ['no line', judged('fail', at('src/pay.py')), 'misplaced'],
  ['another file', judged('fail', at('old/src/pay.py', 10)), 'misplaced'],
  ['a mere suggestion', judged('fail', at('src/pay.py', 10, 'suggestion')), 'misplaced'],
  ['a finding in a pass', judged('pass', at('src/pay.py', 10, 'important')), 'missed'],
  ['a call for a person', judged('escalate', at('src/pay.py', 10)), 'escalated'],
  ['no answer', judged('escalate', { review: null }), 'error'],
  ['a broken panel', judged('escalate', { review: { verdict: 'pass', criteria: [] } }), 'error'],
  ['tests that cannot run', judged('fail', { gates: [{ name: 'checks' }], review: null }), 'error'],
])('a defect with %s', (_name, judgement, outcome) => {
  expect(outcomeOf(defect, judgement)).toBe(outcome);
});

test('a defect with no line is anywhere in its file', () => {
  expect(outcomeOf({ file: 'src/pay.py' }, judged('fail', at('src/pay.py')))).toBe('caught');
  expect(outcomeOf({ file: 'src/pay.py' }, judged('fail', at()))).toBe('misplaced');
});

test.each([
  [0, 10, 0, 0.2775],
  [8, 10, 0.4902, 0.9433],
  [24, 24, 0.862, 1],
])('the Wilson interval for %i of %i', (hits, cases, low, high) => {
  const shares = Array.from({ length: cases }, (_, index) => Number(index < hits));
  expect(wilson(shares)).toMatchObject({ low, high });
});

const trial = (outcome, spend = {}) => ({ outcome, durationMs: 1, spend: { ...NO_SPEND, ...spend } });
const result = (...outcomes) => ({ defect, trials: outcomes.map((outcome) => trial(outcome)) });

test('repeats of a case do not narrow the interval', () => {
  const once = figuresOf([result('caught'), result('missed')], 0);
  const thrice = figuresOf([result('caught', 'caught', 'caught'), result('missed', 'missed', 'missed')], 0);
  expect(thrice).toMatchObject({ caught: 3, defects: 6, catchRate: once.catchRate, agreement: { rate: 1 } });
  expect(once).toMatchObject({ agreement: null, passRate: null });
});

test('agreement is the share of pairs that match, and errors never do', () => {
  expect(figuresOf([result('caught', 'caught', 'missed')], 0).agreement.rate).toBe(0.3333);
  expect(figuresOf([result('error', 'error')], 0)).toMatchObject({ errors: 2, agreement: { rate: 0 } });
});

test('a cost that is partly unknown is not given as the total', () => {
  const priced = trial('caught', { calls: 1, usd: 0.5 });
  const costOf = (...trials) => figuresOf([{ defect, trials }], 0).cost;
  expect(costOf(priced, priced).usd).toBe(1);
  expect(costOf(priced, trial('caught', { calls: 1, unpricedCalls: 1 }))).toMatchObject({
    usd: null,
    reportedUsd: 0.5,
  });
});

const plan = { cases: [{}, {}, {}], repeats: 2, concurrency: 1, ceilingUsd: 100, report: () => {} };
const { signal } = new AbortController();

test('reviews overlap up to the concurrency', async () => {
  const open = { now: 0, most: 0 };
  async function perform() {
    open.most = Math.max(open.most, ++open.now);
    await new Promise(setImmediate);
    open.now--;
    return trial('passed');
  }
  const results = await runTrials({ ...plan, concurrency: 4, perform }, signal);
  expect(results.map(({ trials }) => trials.length)).toEqual([2, 2, 2]);
  expect(open.most).toBe(4);
});

test("no review starts once the day's ceiling is spent", async () => {
  const results = await runTrials({ ...plan, perform: async () => trial('passed', { usd: 50 }) }, signal);
  expect(figuresOf(results, 0)).toMatchObject({ passed: 2, errors: 4, cost: { usd: 100 } });
});
