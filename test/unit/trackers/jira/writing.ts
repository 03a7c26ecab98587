import { expect, test } from 'vitest';
import { UsageError } from '../../../../src/basics/errors.ts';
import { draft, jiraWorld, onFirst, SAM } from '../support.ts';

const RESOLUTION = { resolution: { name: 'Resolution', allowedValues: [{ id: '1', name: 'Fixed' }] } };

async function withTicket(options) {
  const { jira, tracker } = await jiraWorld(options);
  return { jira, tracker, ticket: await tracker.read(jira.create({ status: 'In Testing' })) };
}

test.each(['before', 'after'])(
  'a connection lost %s each write took effect leaves one of each',
  async (when) => {
    const { jira, tracker, ticket } = await withTicket();
    for (const write of [/POST .*comment/, /POST .*attachments/, /POST .*transitions/, /PUT .*properties/]) {
      onFirst(jira, write, async (_request, proceed) => {
        if (when === 'after') await proceed();
        return 'drop';
      });
    }

    await Promise.all([
      tracker.ensureComment(ticket, { marker: 'm', body: 'Hello' }),
      tracker.ensureAttachment(ticket, { name: 'plan.md', text: 'Plan' }),
      tracker.ensureStatus(ticket, 'codeReview'),
      tracker.saveRecord(ticket, { stage: 'review' }),
    ]);

    expect(jira.comments('PAY-1')).toMatchObject([{ text: 'Hello', ours: true }]);
    expect(jira.attachments('PAY-1')).toEqual([{ name: 'plan.md', text: 'Plan' }]);
    expect(jira.moves('PAY-1')).toEqual(['Code Review']);
    expect(jira.property('PAY-1')).toEqual({ stage: 'review' });
  },
);

test('a missing transition is an error that names both statuses', async () => {
  const { jira, tracker, ticket } = await withTicket();
  jira.removeTransition('Code Review');

  await expect(tracker.ensureStatus(ticket, 'codeReview')).rejects.toMatchObject({
    kind: 'permanent',
    message: expect.stringMatching(/from "In Testing" to "CODE REVIEW"/),
  });
});

test('a move refused because a person cancelled first is overtaken, not a fault', async () => {
  const { jira, tracker, ticket } = await withTicket();
  onFirst(jira, /POST .*transitions/, () => {
    jira.move('PAY-1', 'Cancelled', SAM);
    jira.removeTransition('Code Review');
  });

  expect(await tracker.ensureStatus(ticket, 'codeReview')).toBe('overtaken');
  expect(jira.status('PAY-1')).toBe('Cancelled');
});

test('a required field is named when missing', async () => {
  const { jira, tracker, ticket } = await withTicket();
  jira.requireFields('Done', RESOLUTION);

  await expect(tracker.ensureStatus(ticket, 'done')).rejects.toThrow(
    /"Resolution" \(resolution\).*tracker.transitionFields/,
  );
});

test('a configured field goes only to the transitions that have it', async () => {
  const { jira, tracker, ticket } = await withTicket({
    config: { transitionFields: { Resolution: 'fixed' } },
  });
  jira.requireFields('Done', RESOLUTION);

  await tracker.ensureStatus(ticket, 'codeReview');
  await tracker.ensureStatus(await tracker.read('PAY-1'), 'done');

  expect(jira.moves('PAY-1')).toEqual(['Code Review', 'Done']);
});

test.each(['cloud', 'datacenter'])(
  'on %s, a long comment is shortened, stays ours and is kept from customers',
  async (deployment) => {
    const { jira, tracker, ticket } = await withTicket({ deployment });
    let properties;
    onFirst(jira, /POST .*comment/, ({ body }) => void ({ properties } = body));

    await tracker.ensureComment(ticket, {
      marker: 'm',
      body: `Headline\n\n${'- **a** `{b}` 🎉\n'.repeat(5000)}`,
    });

    expect((await tracker.read('PAY-1')).comments).toMatchObject([
      { marker: 'm', body: expect.stringMatching(/^Headline.{2000,}Shortened/s) },
    ]);
    expect(properties).toContainEqual({ key: 'sd.public.comment', value: { internal: true } });
  },
);

test('a submitted ticket gets the label that the query insists on', async () => {
  const { jira, tracker } = await jiraWorld({ config: { jql: 'project = ops AND labels = agent' } });

  expect(await tracker.submit(draft())).toBe('OPS-1');
  expect(jira.labels('OPS-1')).toEqual(['api', 'agent']);
});

test('submit asks for a project when the query names two', async () => {
  const { tracker } = await jiraWorld({ config: { jql: 'project in (PAY, OPS)' } });

  await expect(tracker.submit(draft())).rejects.toThrow(UsageError);
});

test('a ticket that is filed but cannot be handed over is named', async () => {
  const { jira, tracker } = await jiraWorld();
  jira.removeTransition('Ready for Planning');

  await expect(tracker.submit(draft())).rejects.toThrow(/PAY-1 is filed/);
});
