import { beforeAll, expect, test } from 'vitest';
import { createFleet } from '../support/fleet.ts';
import { startPostgres } from '../support/postgres.ts';

let postgres;
beforeAll(async () => {
  postgres = await startPostgres();
  return () => postgres.close();
});

test('a fleet pushes no ticket that has left the query, and drops one that is deleted', async () => {
  const fleet = await createFleet(postgres, {
    config: { tracker: { jql: 'project = PAY AND type = Task' } },
    writer: ({ key, honestly }) => (fleet.jira.edit(key, { type: 'Bug' }), honestly()),
  });
  for (const key of ['PAY-7', 'PAY-8']) fleet.fileAlone(key);
  await fleet.pass('first');
  fleet.jira.move('PAY-7', 'Plan Approved');
  fleet.jira.remove('PAY-8');

  await fleet.pass('first');
  expect(fleet.origin.branches()).toEqual(['main']);
  expect((await fleet.status()).tickets.filter(({ needsPerson }) => needsPerson)).toEqual([]);

  fleet.jira.edit('PAY-7', { type: 'Task' });
  expect((await fleet.cli('run', '--dry-run')).stdout).toMatch(/1\. +PAY-7/);
  await fleet.pass('second');
  expect(fleet.forge.pullRequests).toHaveLength(1);
  expect(fleet.calls('writer')).toHaveLength(1);
});
