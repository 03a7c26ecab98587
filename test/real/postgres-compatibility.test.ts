import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { createFleet } from '../support/fleet.ts';
import { startPostgres } from '../support/postgres.ts';

// In it, PAY-8 awaits approval. PAY-7 was rejected once and repaired, and its worker stopped before the second verdict.
const RELEASE = resolve('test/fixtures/releases/0.1.0');

/** 0.1.0 logged these as passed whether or not they had run, so `status` does not repeat the claim. */
const BARE_PASS = /^(learned|knowledge|proof|coverage|devCritic|critic|panel|fullPanel) passed$/;

let postgres;
beforeAll(async () => {
  postgres = await startPostgres();
  return () => postgres.close();
});

/** A fleet that ran 0.1.0 and has now upgraded: its database, its origin and its Jira. */
async function upgradedFleet(config = {}) {
  let replayedAt = null;
  const fleet = await createFleet(postgres, { config, jira: { now: () => replayedAt ?? Date.now() } });
  const restore = [
    '--no-psqlrc',
    '--set=ON_ERROR_STOP=1',
    '--file',
    join(RELEASE, 'postgres.sql'),
    fleet.url,
  ];
  execFileSync(join(process.env.LANEKEEPER_POSTGRES, 'psql'), restore);
  fleet.origin.git('fetch', join(RELEASE, 'postgres-origin.bundle'), '+main:main');

  // In the same order and at the same times, the changes get the ids and revisions that the runs remember.
  for (const { at, act, args, request } of JSON.parse(
    readFileSync(join(RELEASE, 'postgres-jira.json'), 'utf8'),
  )) {
    replayedAt = at;
    if (request) await sendAgain(fleet.jira.config, request);
    else fleet.jira[act](...args);
  }
  replayedAt = null;
  return fleet;
}

async function sendAgain({ url, email, token }, { method, path, body }) {
  const headers = { authorization: `Basic ${btoa(`${email}:${token}`)}`, 'x-atlassian-token': 'no-check' };
  const form = new FormData();
  const isFile = path.endsWith('/attachments');
  if (isFile) form.set('file', new File([body.text], body.name));
  else headers['content-type'] = 'application/json';
  const response = await fetch(url + path, { method, headers, body: isFile ? form : JSON.stringify(body) });
  expect(response.ok, `${method} ${path}: ${await response.text()}`).toBe(true);
}

async function rowsIn(fleet, table, order) {
  const rows = await postgres.query(fleet.url, `select * from ${table} order by ${order}`);
  expect(rows.length, table).toBeGreaterThan(0);
  return rows;
}

async function storyOf(fleet, key) {
  const { code, stdout, stderr } = await fleet.cli('status', key, '--json');
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

function spendOf(calls) {
  const sum = (column) => calls.reduce((total, call) => total + Number(call[column]), 0);
  return {
    calls: sum('calls'),
    unpricedCalls: sum('unpriced_calls'),
    inputTokens: sum('input_tokens'),
    outputTokens: sum('output_tokens'),
    usd: sum('unpriced_calls') === sum('calls') ? null : sum('usd'),
  };
}

test('every run that 0.1.0 wrote opens whole, with its events, command output and spend', async () => {
  const fleet = await upgradedFleet();
  const [runs, events, artefacts, calls] = await Promise.all(
    ['runs', 'events', 'artefacts', 'calls'].map((table) => rowsIn(fleet, table, '1')),
  );

  for (const { id, key, json } of runs) {
    const ofRun = ({ run_id }) => run_id === id;
    const { summary, lane, stage, state, round, counters, reviews, seen, plan, work } = JSON.parse(json);
    const story = await storyOf(fleet, key);

    expect(story).toMatchObject({ key, summary, lane, stage, state, round, counters, reviews });
    expect(story).toMatchObject({ status: seen.statusName, plan: plan.name, branch: work?.branch ?? null });
    expect(story.events).toMatchObject(
      events.filter(ofRun).map((event) => {
        const data = JSON.parse(event.data);
        const output = artefacts.filter(ofRun).find(({ name }) => name === data.artefact)?.text;
        return {
          at: Number(event.at),
          kind: event.kind,
          summary: event.summary.replace(BARE_PASS, '$1 left no result'),
          data,
          ...(event.kind === 'command' && { output }),
        };
      }),
    );
    const own = calls.filter(ofRun);
    expect(story.spend).toEqual(spendOf(own));
    expect(story.spendByRole).toEqual(
      Object.fromEntries(own.map(({ role }) => [role, spendOf(own.filter((call) => call.role === role))])),
    );
  }
});

test("every artefact that 0.1.0 wrote is on a worker's page", async () => {
  const fleet = await upgradedFleet({ http: { port: 0 } });
  const [runs, artefacts] = [await rowsIn(fleet, 'runs', 'id'), await rowsIn(fleet, 'artefacts', 'name')];
  await fleet.cli('pause');
  const worker = fleet.startWorker('a');
  const [, page] = await fleet.until(() => /"url":"(http:[^"]+)"/.exec(worker.log));

  for (const { run_id, name, text } of artefacts) {
    const response = await fetch(`${page}tickets/${runs.find(({ id }) => id === run_id).key}/files/${name}`);
    expect([response.status, await response.text()], name).toEqual([200, text]);
  }
});

test('a worker publishes the very commit that 0.1.0 left unpushed, and builds the plan that it left', async () => {
  const fleet = await upgradedFleet();
  const [{ commit_id: unpushed }] = await rowsIn(fleet, 'tips', 'branch');
  expect(fleet.origin.branches()).toEqual(['main']);

  await fleet.pass('a');

  expect(fleet.jira.status('PAY-7')).toBe('Code Review');
  expect(fleet.origin.git('rev-list', 'PAY-7-api')).toContain(unpushed);
  expect(fleet.roles()).toEqual(['critic']);
  expect(fleet.attached('PAY-7')).toEqual(['PAY-7-plan-v1.md', 'PAY-7-review-1.md', 'PAY-7-review-2.md']);
  expect(fleet.said('PAY-8')).toHaveLength(1);

  fleet.jira.move('PAY-8', 'Plan Approved');
  await fleet.pass('b');

  expect(fleet.jira.status('PAY-8')).toBe('Code Review');
  expect(fleet.calls('planner')).toEqual([]);
});
