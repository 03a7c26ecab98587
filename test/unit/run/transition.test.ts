import { expect, test } from 'vitest';
import { afterFault, afterOutage } from '../../../src/run/fault.ts';
import { changed } from '../../../src/run/run.ts';
import { WORK_LOST } from '../../../src/run/step-result.ts';
import { transition } from '../../../src/run/transition.ts';
import { building, feature, finding, flows, planned, staged } from './support.ts';

const PASSED = { kind: 'passed' };
const STOP = { reason: 'Stuck.', askedFor: false };
const rejected = (cause, ...findings) => ({ kind: 'rejected', cause, reason: 'No.', findings, tree: 't' });
const at = (stage, more = {}) => ({ position: { stage, state: 'active', stop: null, sequence: 1, ...more } });
const stoppedFor = (reason) => at('escalate', { stop: { reason, askedFor: false } });
const used = (counters) => ({ budget: { counters } });

test.each([
  ['a pass leads to the next stage', building(staged, 'critic'), PASSED, at('panel')],
  [
    'a pass that names an exit takes it',
    building(staged, 'resume'),
    { ...PASSED, exit: 'merged' },
    at('finish'),
  ],
  [
    'an exit may lead into another flow',
    planned(flows.get('factory'), 'dispatch'),
    { ...PASSED, exit: 'hotfix:lite' },
    at('triage', { flow: 'hotfix:lite' }),
  ],
  ['the last pass finishes the run', building(staged, 'finish'), PASSED, at('finish', { state: 'finished' })],
  [
    'a wait keeps the stage, and the receipts of its agent calls',
    building(staged, 'follow'),
    { kind: 'waiting', reason: 'Checks.', seen: 'x' },
    at('follow', { state: 'waiting', sequence: 0, wait: { reason: 'Checks.', seen: 'x', tickets: [] } }),
  ],
  [
    'a block stops the run',
    building(staged, 'critic'),
    { kind: 'blocked', reason: 'Why?' },
    stoppedFor('Why?'),
  ],
  [
    'a stop lasts through its report',
    building(staged, 'escalate', { position: { stop: STOP } }),
    PASSED,
    at('escalated', { stop: STOP }),
  ],
  ['a merge ends a stop', building(staged, 'escalated', { position: { stop: STOP } }), PASSED, at('finish')],
  [
    'a rejection uses an attempt, and hands its findings to the writer',
    building(staged, 'critic'),
    rejected('findings', finding('A')),
    {
      ...at('implement'),
      ...used({ attempts: 1 }),
      build: { needsWriter: true, findings: [finding('A')], lastRejection: { tree: 't' } },
    },
  ],
  [
    'the third rejection stops the run',
    building(staged, 'critic', used({ attempts: 2 })),
    rejected('findings', finding('A')),
    stoppedFor('No attempts are left. No.'),
  ],
  [
    'the dev critic has a counter of its own',
    building(staged, 'devCritic', used({ attempts: 2 })),
    rejected('findings', finding('A')),
    { ...at('implement'), ...used({ attempts: 2, 'dev critic rounds': 1 }) },
  ],
  [
    'a failure after the review stops the run',
    building(staged, 'suite'),
    rejected('findings'),
    stoppedFor('No.'),
  ],
  [
    'a cause with no edge stops the run',
    building(staged, 'critic'),
    rejected('unheard of'),
    stoppedFor('No.'),
  ],
  [
    'a spent bound may lead elsewhere than to a stop',
    planned(feature, 'specGate', used({ redrafts: 2 })),
    rejected('noGo'),
    at('arbitrate'),
  ],
  [
    'lost work goes on where a recovery would',
    building(staged, 'critic'),
    rejected(WORK_LOST),
    at('reapprove'),
  ],
  [
    'a side step leaves the stage alone',
    building(staged, 'follow', { position: { sideStep: 'grade' } }),
    PASSED,
    at('follow', { sideStep: null }),
  ],
  [
    'a side step that is blocked says so, and stops nothing',
    building(staged, 'follow', { position: { sideStep: 'grade' } }),
    { kind: 'blocked', reason: 'No code.' },
    at('follow', { outbox: [{ body: '**That could not be done.** No code.' }] }),
  ],
])('%s', (_name, run, result, expected) => {
  expect(transition(flows.get(run.position.flow), run, result)).toMatchObject(expected);
});

test.each([
  ['a red base uses no attempt', 'checks', 'redBase', 'awaitBase', { attempts: 1 }],
  ['a request for changes starts the counters again', 'follow', 'rework', 'resume', {}],
])('%s', (_name, stage, cause, to, counters) => {
  const run = transition(staged, building(staged, stage, used({ attempts: 1 })), rejected(cause));
  expect([run.position.stage, run.budget.counters]).toEqual([to, counters]);
});

test.each([
  ['the same findings', finding('A'), finding('A'), 'escalate'],
  ['other findings', finding('A'), finding('B'), 'implement'],
  ['the same failed command', { ...finding('A'), output: '' }, { ...finding('A'), output: '' }, 'implement'],
])('%s twice running', (_name, first, second, stage) => {
  const once = transition(staged, building(staged, 'critic'), rejected('findings', first));
  const again = changed(once, { position: { stage: 'critic' } });
  expect(transition(staged, again, rejected('findings', second)).position.stage).toBe(stage);
});

test("a step's changes replace the fields that they name, and no others", () => {
  const before = building(staged, 'implement', { build: { needsWriter: true } });
  const after = transition(staged, before, { ...PASSED, changes: { build: { needsWriter: false } } });
  expect(after).toEqual({
    ...before,
    position: after.position,
    build: { ...before.build, needsWriter: false },
  });
});

test.each([
  ['a first fault backs off', 0, { stage: 'critic', trouble: { faults: 1, notBefore: 6000 } }],
  ['a second waits twice as long', 1, { stage: 'critic', trouble: { faults: 2, notBefore: 11_000 } }],
  [
    'a third stops the run',
    2,
    { stage: 'escalate', stop: { reason: 'The work failed 3 times in a row: Oh' } },
  ],
])('%s, whatever outage came between', (_name, faults, position) => {
  const run = building(staged, 'critic', { position: { trouble: { reason: '', faults, notBefore: 0 } } });
  const after = afterFault(staged, afterOutage(run, 'Down'), 'Oh', { limit: 3, pollIntervalMs: 5000 }, 1000);
  expect(after.position).toMatchObject(position);
});
