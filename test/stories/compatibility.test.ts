import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import manifest from '../../package.json' with { type: 'json' };
import { openSqliteStore } from '../../src/adapters/store/sqlite.ts';
import { createLocalTracker } from '../../src/adapters/trackers/local/local-tracker.ts';
import { digest } from '../../src/basics/digest.ts';
import { loadConfig } from '../../src/config/load.ts';
import { readPage } from '../../src/knowledge/front-matter.ts';
import { readAll } from '../../src/knowledge/learned/folder.ts';
import { Node } from '../../src/knowledge/node.ts';
import { WriteBack } from '../../src/knowledge/write-backs.ts';
import { RunRecord } from '../../src/learning/run-record.ts';
import { readPlan } from '../../src/reports/plan.ts';
import { TicketRecord } from '../../src/run/record.ts';
import { toStored } from '../../src/run/stored.ts';
import { bareMachine, lanekeeper } from '../support/command-line.ts';
import { surfaceOf } from '../support/surface.ts';
import { tempDir } from '../support/temp-dir.ts';

const RELEASES = 'test/fixtures/releases';
const releases = readdirSync(RELEASES).filter((name) => name !== 'seed');
const read = (...path) => readFileSync(join(...path), 'utf8');
const textsIn = (folder) => readdirSync(folder).map((name) => read(folder, name));

function rowsIn(file, table) {
  const db = new Database(file);
  const rows = db.prepare(`SELECT * FROM ${table} ORDER BY rowid`).all();
  db.close();
  expect(rows.length, table).toBeGreaterThan(0);
  return rows;
}

/** Someone who ran that release, and has now upgraded. */
function upgradedFrom(release) {
  const cwd = tempDir();
  cpSync(join(RELEASES, release), cwd, { recursive: true });
  const env = bareMachine(cwd);
  const state = join(cwd, 'state');
  const git = (...args) => execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  const cli = (...args) => lanekeeper(args, { cwd, env });
  return {
    cwd,
    state,
    database: join(state, 'state.db'),
    tickets: () =>
      rowsIn(join(state, 'tickets/tickets.sqlite'), 'tickets').map(({ json }) => JSON.parse(json)),
    git,
    cli,
    restoreOrigin: () => git('clone', '--bare', '--template=', 'api.bundle', 'api.git'),
    async succeed(...args) {
      const { code, stdout, stderr } = await cli(...args);
      expect(code, stdout + stderr).toBe(0);
      return stdout;
    },
  };
}

test('this release has its fixtures: node scripts/write-release-fixtures.mjs', () => {
  expect(releases).toContain(manifest.version);
});

describe.each(releases)('what %s wrote', (release) => {
  test('every run opens whole, with its events, artefacts, passes and spend', async () => {
    const { database, state } = upgradedFrom(release);
    const [runs, events, artefacts, passes, calls] = ['runs', 'events', 'artefacts', 'passes', 'calls'].map(
      (table) => rowsIn(database, table),
    );
    const store = await openSqliteStore(state);
    onTestFinished(() => store.close());

    for (const { id, json, summary } of runs) {
      const ofRun = ({ run_id }) => run_id === id;
      expect(toStored(await store.run(id))).toMatchObject(JSON.parse(json));
      expect(await store.summaries([id])).toMatchObject([JSON.parse(summary)]);
      expect(await store.events(id)).toMatchObject(
        events
          .filter(ofRun)
          .map(({ at, kind, summary, data }) => ({ at, kind, summary, data: JSON.parse(data) })),
      );
      const spent = Object.values(await store.spendByRole(id));
      expect(spent.reduce((sum, spend) => sum + spend.calls, 0)).toBe(calls.filter(ofRun).length);
    }
    for (const { run_id, name, text } of artefacts) expect(await store.artefact(run_id, name)).toBe(text);
    for (const { run_id, id, output } of passes)
      expect(await store.pass(run_id, id)).toMatchObject({ output });
  });

  test('every ticket opens whole, with its record and the very plan that the record names', async () => {
    const user = upgradedFrom(release);
    const tracker = createLocalTracker({ statuses: {} }, user.state);

    for (const { updatedAt: _revision, criteria = [], ...stored } of user.tickets()) {
      const ticket = await tracker.read(stored.key);
      expect((await tracker.editor.draft(stored.key)).criteria).toEqual(criteria);
      expect(ticket).toMatchObject(stored);
      expect(TicketRecord.parse(ticket.record)).toMatchObject(stored.record);
      const plan = readPlan(await tracker.readAttachment(ticket, stored.record.plan));
      expect(digest(plan)).toBe(stored.record.plan.digest);
    }
  });

  test('knowledge files and learning records open whole, and the anchors still hold', async () => {
    const user = upgradedFrom(release);
    for (const [folder, schema] of Object.entries({ nodes: Node, 'write-backs': WriteBack })) {
      for (const page of textsIn(join(user.cwd, 'knowledge', folder))) {
        const [, head, body] = page.split(/^---$/m);
        expect(readPage(page, schema)).toMatchObject({ answer: { ...parse(head), text: body.trim() } });
      }
    }
    const learned = join(user.cwd, 'learned/runs');
    expect(await readAll(learned, RunRecord)).toMatchObject(textsIn(learned).map((text) => JSON.parse(text)));

    user.git('clone', '--template=', '--branch=main', 'api.bundle', 'checkout');
    await user.succeed('kb', 'lint', '--repo', 'checkout');
  });

  test('a config with most keys is accepted', async () => {
    const { config } = await loadConfig(join(RELEASES, release, 'full.config.yaml'), {
      HOME: '/home/operator',
    });
    expect(config).toMatchObject({
      stateDir: '/home/operator/lanekeeper-state',
      tracker: { statuses: { inDevelopment: '10003' } },
      limits: { attempts: 4, ticketUsd: 12.5 },
      lanes: { db: { repo: 'git@github.example.com:acme/api.git' } },
    });
  });

  test('an upgraded daemon repeats nothing and moves nothing', async () => {
    const user = upgradedFrom(release);
    user.restoreOrigin();
    const seen = () =>
      user.tickets().map(({ status, comments, attachments }) => ({ status, comments, attachments }));
    const before = seen();

    await user.succeed('run', '--once');

    expect(seen()).toEqual(before);
    expect(await user.succeed('status')).not.toMatch(/error/i);
  });

  test('with no database, runs resume from their records: a plan is built and a merge is noticed', async () => {
    const user = upgradedFrom(release);
    user.restoreOrigin();
    rmSync(user.database);
    const plans = () =>
      readdirSync(join(user.state, 'tickets/PAY-5')).filter((name) => name.includes('plan'));
    const plansBefore = plans();

    user.git('--git-dir=api.git', 'update-ref', 'refs/heads/main', 'PAY-4-api');
    await user.succeed('approve', 'PAY-5');
    await user.succeed('run', '--once');

    expect(Object.fromEntries(user.tickets().map(({ key, status }) => [key, status]))).toMatchObject({
      'PAY-1': 'done',
      'PAY-2': 'codeReview',
      'PAY-3': 'escalated',
      'PAY-4': 'done',
      'PAY-5': 'codeReview',
    });
    expect(plans()).toEqual(plansBefore);
  });

  test('an escalated ticket is overridden, and those in review go round again, with no agent call', async () => {
    const user = upgradedFrom(release);
    user.restoreOrigin();
    const story = async (key) => JSON.parse(await user.succeed('status', key, '--json'));
    const calls = async () => rowsIn(user.database, 'calls').length;
    const results = async (key) =>
      Object.fromEntries((await story(key)).gates.map(({ name, result }) => [name, result]));
    const before = await calls();
    expect(await results('PAY-2')).toMatchObject({ critic: 'passed', coverage: 'not run', panel: 'not run' });
    expect(await user.succeed('status', 'PAY-2')).not.toMatch(/(coverage|devCritic|panel) +passed/);

    await user.succeed('comment', 'PAY-3', '@agent override The critic is wrong.');
    for (const key of ['PAY-2', 'PAY-4']) await user.succeed('comment', key, '@agent retry');
    await user.succeed('run', '--once');

    expect(await calls()).toBe(before);
    for (const key of ['PAY-2', 'PAY-3', 'PAY-4']) expect((await story(key)).stage, key).toBe('follow');
    expect(await results('PAY-3')).toMatchObject({ critic: 'waived', proof: 'passed' });
  });

  test('no command, flag, config key or route has gone', async () => {
    const { cwd } = upgradedFrom(release);
    const now = await surfaceOf(join(cwd, 'lanes.config.yaml'), { root: process.cwd() });

    const gone = Object.entries(JSON.parse(read(cwd, 'surface.json'))).flatMap(([kind, names]) =>
      names.filter((name) => !now[kind].includes(name)),
    );

    expect(gone).toEqual([]);
  });
});

test.each(['run --once', 'status', 'pause'])(
  '`%s` refuses a database from a newer release, untouched',
  async (line) => {
    const user = upgradedFrom(manifest.version);
    const db = new Database(user.database);
    db.exec("INSERT INTO kysely_migration VALUES ('999-later', '2099-01-01T00:00:00.000Z')").close();
    const contents = () => [readFileSync(user.database).toString('base64'), user.tickets()];
    const before = digest(contents());

    const { code, stderr } = await user.cli(...line.split(' '));

    expect({ code, stderr }).toEqual({
      code: 2,
      stderr: expect.stringContaining('written by a newer Lanekeeper'),
    });
    expect(digest(contents())).toBe(before);
  },
);
