import { expect, test } from 'vitest';
import { EMPTY_BUILD } from '../../../src/run/parts/build.ts';
import { EMPTY_RELEASE } from '../../../src/run/parts/release.ts';
import { EMPTY_REVIEW } from '../../../src/run/parts/review.ts';
import { changed } from '../../../src/run/run.ts';
import { overrules, steer } from '../../../src/run/steering/steer.ts';
import { ADA, BOB, building, feature, planned, rules, staged, ticketWith, WORK } from './support.ts';

const waiting = { state: 'waiting', wait: { reason: '', seen: null, tickets: [] } };
const JUDGED = { commit: 'cc', scope: 'commits-1', objection: { gate: 'critic', findings: [] } };
const RELEASE = { kind: 'release', marker: 'ask-release-cc-1', items: ['cc'], answer: null };

const RUNS = {
  planned: planned(staged, 'awaitApproval', { position: waiting }),
  building: building(staged, 'critic'),
  escalated: building(staged, 'escalated', {
    position: { ...waiting, stop: { reason: 'No attempts are left.', askedFor: false } },
    budget: { counters: { attempts: 3 }, spend: { calls: 6, unpricedCalls: 0, usd: 4 } },
    review: { judged: JUDGED },
  }),
  finished: building(staged, 'finish', { position: { state: 'finished' } }),
  'building in the factory': building(feature, 'critic'),
  "at the factory's stop": building(feature, 'present', {
    position: waiting,
    decisions: { request: RELEASE },
    build: { assumptions: [{ question: 'Round?', default: 'Up', impact: 'high' }] },
  }),
  released: building(feature, 'land', { review: { passes: { critic: 'commits-1', release: 'commits-1' } } }),
};

const STOP_COMMENT = { id: 'c0', author: ADA, body: 'This ticket needs you.', at: 1, marker: 'stop-9' };
const ticketOf = (run, fields) => ticketWith({ status: run.position.seen.status, ...fields });
const says = (body, author = ADA) => ({
  comments: [STOP_COMMENT, { id: 'c1', author, body, at: 2, marker: null }],
});
const moves = (to, author = ADA) => ({
  status: to,
  moves: [{ id: 'm2', author, at: 2, from: null, to, toName: 'X' }],
});
const after = (name, fields) => steer(RUNS[name], ticketOf(RUNS[name], fields), rules);
const at = (stage, more = {}) => ({ position: { stage, state: 'active', ...more } });
const repliesIn = (run) => run.position.outbox.map(({ body }) => body);

test.each([
  ['planned', '@agent approve', { ...at('approve'), decisions: { approval: { id: 'c1', via: 'comment' } } }],
  ['planned', '@agent retry', at('revalidate')],
  ['planned', '@critic', at('awaitApproval', { state: 'waiting', sideStep: 'grade' })],
  ['building', '@agent stop', at('escalate', { stop: { askedFor: true } })],
  ['building', '@critic only', { ...at('critic', { sideStep: 'grade' }), history: { round: 2 } }],
  [
    'escalated',
    '@agent retry',
    { ...at('resume', { stop: null }), budget: { budgetFrom: 4 }, history: { round: 2 } },
  ],
  [
    'escalated',
    '@agent reject Use cents.',
    {
      ...at('resume'),
      planning: { guidance: [{ author: 'Ada', body: 'Use cents.' }] },
      build: { needsWriter: true },
      history: { signals: [{ kind: 'rejection', commit: 'cc' }] },
    },
  ],
  [
    'escalated',
    '@agent override It is fine.',
    {
      ...at('resume', { stop: null }),
      decisions: { overrides: [{ author: 'Ada', gate: 'critic', commit: 'cc', scope: 'commits-1' }] },
      review: { judged: { objection: null } },
    },
  ],
  [
    "at the factory's stop",
    '@agent approve',
    { ...at('checkAnswer'), decisions: { request: { answer: { id: 'c1' } } } },
  ],
  [
    "at the factory's stop",
    '@agent assume 1 Down',
    {
      ...at('resume'),
      decisions: { request: null },
      build: { assumptions: [{ default: 'Down' }] },
      flowState: { accepted: ['Round?'] },
    },
  ],
])('%s: %s', (name, body, expected) => {
  expect(after(name, says(body))).toMatchObject(expected);
});

test.each([
  ['escalated', '@critic', {}],
  ['escalated', '@agent retry', { guards: 'commits-1' }],
  ['released', '@agent retry', { critic: 'commits-1', release: 'commits-1' }],
  ['released', '@agent reject Use cents.', {}],
])('%s: after %s, the passes that stand are %j', (name, body, passes) => {
  expect(after(name, says(body)).review.passes).toEqual(passes);
});

test.each([
  ['planned', says('@agent approve', BOB), 'Bob is not an approver'],
  ['escalated', says('@agent override Fine.', BOB), 'Bob is not an approver'],
  ['escalated', says('@agent override'), 'An override needs a reason'],
  [
    'escalated',
    { comments: says('@agent override Fine.').comments.toReversed() },
    'came before the findings',
  ],
  ['escalated', says('@agent reject'), 'A rejection needs a reason'],
  ['escalated', says('@agent stop'), 'has stopped already'],
  ['escalated', says('@agent dance'), 'That is not a command'],
  ['building', says('@agent override Fine.'), 'nothing to override'],
  ['building', says('@agent approve'), 'approved already'],
  ['finished', says('@agent retry'), 'This ticket is finished'],
  ['building in the factory', says('@agent approve'), 'nothing to approve yet'],
  ["at the factory's stop", says('@agent assume 2 Down'), 'give its id'],
])('%s: refusal %# gets one reply, and changes nothing else', (name, fields, reply) => {
  const run = after(name, fields);
  const { outbox, sequence, seen } = RUNS[name].position;
  expect(repliesIn(run)).toEqual([expect.stringContaining(reply)]);
  expect(changed(run, { position: { outbox, sequence, seen } })).toEqual(RUNS[name]);
});

test.each([
  ['an app', { comments: says('@agent approve', { ...ADA, kind: 'app' }).comments }],
  ['a comment of ours', { comments: [{ ...STOP_COMMENT, body: '@agent approve' }] }],
  ['praise', says('LGTM')],
])('%s approves nothing', (_name, fields) => {
  const run = after('planned', fields);
  expect([run.position.stage, run.decisions.approval, repliesIn(run)]).toEqual(['awaitApproval', null, []]);
});

test.each([
  ['planned', 'planApproved', { ...at('approve'), decisions: { approval: { id: 'm2', via: 'move' } } }],
  ['building', 'inPlanning', { ...at('revalidate'), decisions: { approval: null }, build: { work: WORK } }],
  [
    'building',
    'readyForPlanning',
    { ...at('validate'), planning: { plan: { basis: '' } }, build: { work: WORK } },
  ],
  ['building', null, at('critic', { state: 'parked', outbox: [{ marker: 'parked-m2' }] })],
  ['escalated', 'done', at('escalated', { state: 'parked', sideStep: 'putAway', outbox: [] })],
  ['finished', 'planApproved', at('finish', { state: 'finished' })],
  [
    "at the factory's stop",
    'planApproved',
    { ...at('checkAnswer'), decisions: { request: { answer: { id: 'm2' } } } },
  ],
])('%s: a move to %s', (name, to, expected) => {
  expect(after(name, moves(to))).toMatchObject(expected);
});

test("only an approver's move answers the factory", () => {
  const run = after("at the factory's stop", moves('planApproved', BOB));
  expect([run.decisions.request, repliesIn(run)]).toEqual([
    RELEASE,
    ['**Nothing is approved:** Bob is not an approver.'],
  ]);
});

test.each([
  ['after a merge', 'finished', {}],
  ['in another lane', 'building', { labels: ['ui'] }],
])('a ticket that starts over %s drops all of its work', (_name, name, fields) => {
  const { build, review, release } = after(name, { ...moves('readyForPlanning'), ...fields });
  expect([build, review, release]).toEqual([EMPTY_BUILD, EMPTY_REVIEW, EMPTY_RELEASE]);
});

test.each([{ summary: 'Other' }, { description: 'Other' }, { labels: ['ui'] }])(
  'an edit, %j, voids the approval',
  (edit) => {
    const { position, decisions, review } = after('building', edit);
    expect([position.stage, decisions.approval, review.passes]).toEqual(['revalidate', null, {}]);
  },
);

test('what has been taken in is not taken in again', () => {
  const ticket = ticketOf(RUNS.escalated, says('@agent retry'));
  const once = steer(RUNS.escalated, ticket, rules);
  expect(steer(once, ticket, rules)).toEqual(once);
});

test.each([
  ['building', 'a move', moves(null), true],
  ['building', 'a stop', says('@agent stop'), true],
  ['building', 'an edit', { summary: 'Other' }, true],
  ['building', 'a retry', says('@agent retry'), false],
  ['building', 'a remark', says('Nice.'), false],
  ['released', 'a rejection', says('@agent reject Use cents.'), true],
  ['released', "a non-approver's rejection", says('@agent reject Use cents.', BOB), false],
])('%s: whether %s cuts the step short', (name, _what, fields, expected) => {
  expect(overrules(RUNS[name], ticketOf(RUNS[name], fields), rules)).toBe(expected);
});
