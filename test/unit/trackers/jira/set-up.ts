import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { probeJira } from '../../../../src/adapters/trackers/jira/probe.ts';
import { JiraTracker } from '../../../../src/config/tracker.ts';
import { jiraWorld } from '../support.ts';

const PLAIN = ['To Do', 'In Progress', 'Done'];

async function said(tracker, level) {
  const lines = (await tracker.diagnose()).filter((line) => line.level === level);
  return lines.map(({ detail }) => detail);
}

test.each(['cloud', 'datacenter'])('on %s, each fault in a workflow is named', async (deployment) => {
  const { jira, tracker } = await jiraWorld({
    deployment,
    pageSize: 1,
    config: { statuses: { escalated: 'Stuck' } },
  });
  jira.create();
  jira.create({ status: 'In Testing' });
  jira.removeTransition('In Development');
  jira.requireFields('Code Review', { customfield_1: { name: 'Reviewer' } });
  jira.deny('CREATE_ATTACHMENTS');

  expect(await said(tracker, 'failure')).toEqual([
    'The account lacks: Create attachments',
    'There is no status "Stuck"',
    'The move from "IN TESTING" to "CODE REVIEW" requires "Reviewer" (customfield_1)',
  ]);
  expect(await said(tracker, 'warning')).toEqual([
    'PAY-2 cannot move from "IN TESTING" to "IN DEVELOPMENT"',
    expect.stringContaining('Not checked from "READY FOR PLANNING"'),
  ]);
});

test('a bad token and a bad query are failures', async () => {
  const badToken = await jiraWorld({ config: { token: 'wrong' } });
  const badQuery = await jiraWorld({ config: { jql: 'projet = PAY' } });

  expect(await said(badToken.tracker, 'failure')).toEqual([
    expect.stringContaining('refused our credentials'),
  ]);
  expect(badToken.jira.requests).toHaveLength(1);
  expect(await said(badQuery.tracker, 'failure')).toEqual([
    expect.stringContaining("'projet' does not exist"),
  ]);
});

test('label mode asks nothing of the workflow', async () => {
  const { jira, tracker } = await jiraWorld({ statuses: PLAIN, config: { mode: 'labels' } });
  jira.create();
  jira.deny('TRANSITION_ISSUES');

  expect((await tracker.diagnose()).map(({ level }) => level)).toEqual(['pass', 'pass', 'pass', 'pass']);
});

test('a probe says whether a project needs label mode', async () => {
  const ready = (await jiraWorld()).jira.config;
  const plain = (await jiraWorld({ deployment: 'datacenter', statuses: PLAIN })).jira.config;

  expect(await probeJira({ ...ready, project: 'pay' })).toMatchObject({
    deployment: 'cloud',
    mode: 'statuses',
    missing: [],
  });
  expect(await probeJira({ ...plain, url: `${plain.url}/`, project: 'PAY' })).toMatchObject({
    deployment: 'datacenter',
    mode: 'labels',
    statusNames: PLAIN,
  });
  await expect(probeJira({ ...ready, project: 'NOPE' })).rejects.toThrow(/no project "NOPE"/);
});

test('the manual lists every key, and its examples are valid', () => {
  const manual = readFileSync('docs/jira.md', 'utf8');
  const examples = [...manual.matchAll(/```yaml\n(.*?)```/gs)].map(([, yaml]) => parse(yaml).tracker);
  const [first] = examples;

  expect(Object.keys(JiraTracker.shape).filter((key) => !manual.includes(`| \`${key}\``))).toEqual([]);
  expect(examples.length).toBeGreaterThan(3);
  for (const example of examples)
    expect(JiraTracker.safeParse({ ...first, ...example }).error).toBeUndefined();
});
