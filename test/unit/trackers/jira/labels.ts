import { expect, test } from 'vitest';
import { jiraWorld, SAM, searchResults } from '../support.ts';

async function labelled(...labels) {
  const { jira, tracker } = await jiraWorld({
    statuses: ['To Do', 'In Progress', 'Done', 'Cancelled'],
    config: { mode: 'labels' },
  });
  const key = jira.create({ labels: ['api', ...labels] });
  const add = (label) => jira.edit(key, { labels: [...jira.labels(key), label] }, SAM);
  return { jira, tracker, key, add };
}

test('adding the next label is a move, and the old one is cleared on ours', async () => {
  const { jira, tracker, key, add } = await labelled('lk-in-planning');

  add('LK-Plan-Approved');
  add('urgent');
  jira.move(key, 'In Progress');

  const ticket = await tracker.read(key);
  expect(ticket).toMatchObject({
    status: 'planApproved',
    labels: ['api', 'urgent'],
    moves: [{ to: 'planApproved', author: SAM }],
  });
  await tracker.ensureStatus(ticket, 'inDevelopment');
  expect(jira.labels(key)).toEqual(['api', 'lk-in-development', 'urgent']);
  expect(jira.status(key)).toBe('In Progress');
});

test('the label added last wins, even when it is an earlier stage', async () => {
  const { tracker, key, add } = await labelled('lk-escalated');
  const escalated = await tracker.read(key);

  add('lk-ready-for-planning');

  expect(await searchResults(tracker)).toMatchObject([
    { status: 'readyForPlanning', mayHaveBeenReady: true },
  ]);
  expect(await tracker.ensureStatus(escalated, 'inDevelopment')).toBe('overtaken');
});

test('a refused approval goes back to the label that was never removed', async () => {
  const { tracker, key, add } = await labelled('lk-in-planning');
  add('lk-plan-approved');

  await tracker.ensureStatus(await tracker.read(key), 'inPlanning');

  expect((await tracker.read(key)).moves.map(({ to }) => to)).toEqual(['planApproved', 'inPlanning']);
});

test('removing the label takes the ticket back', async () => {
  const { jira, tracker, key } = await labelled('lk-in-development');

  jira.edit(key, { labels: ['api'] }, SAM);

  expect(await tracker.read(key)).toMatchObject({
    status: null,
    statusName: 'To Do',
    moves: [{ to: null, author: SAM }],
  });
});

test.each([
  ['Cancelled', null],
  ['Done', 'done'],
])('a ticket that is %s is in no working stage, whatever its label', async (real, status) => {
  const { jira, tracker, key } = await labelled('lk-in-development');
  const working = await tracker.read(key);

  jira.move(key, real, SAM);

  expect(await tracker.read(key)).toMatchObject({
    status,
    statusName: real,
    moves: [{ to: status, author: SAM }],
  });
  expect(await tracker.ensureStatus(working, 'inTesting')).toBe('overtaken');
  await expect(tracker.move(key, 'planApproved')).rejects.toThrow(/Reopen it/);
});

test('a blocker is done by its label, though nobody has closed it', async () => {
  const { jira, tracker, key } = await labelled();
  for (const label of ['lk-done', 'lk-code-review']) jira.block(jira.create({ labels: [label] }), key);

  expect((await tracker.read(key)).blockers).toMatchObject([{ done: true }, { done: false }]);
});
