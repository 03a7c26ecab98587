import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createFleet } from '../support/fleet.ts';
import { startPostgres } from '../support/postgres.ts';

async function fleetWithApprovedTicket(scripts) {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.close());
  const fleet = await createFleet(postgres, { config: { limits: { faults: 1 } }, ...scripts });
  fleet.file('PAY-7');
  await fleet.pass('a');
  fleet.jira.move('PAY-7', 'Plan Approved');
  return fleet;
}

test('a worker whose state folder is deleted exits, and another takes its ticket on', async () => {
  const fleet = await fleetWithApprovedTicket({ writer: [({ killed }) => killed] });
  const worker = fleet.startWorker('a');
  // After that note, the worker writes nothing that could get in the way of the deletion.
  await fleet.until(
    () => fleet.calls('writer').length === 1 && existsSync(join(fleet.dir, 'a/activities.json')),
  );

  rmSync(join(fleet.dir, 'a'), { recursive: true });

  await fleet.until(() => worker.child.exitCode !== null, 60_000);
  expect(await worker.ended).toBe(4);
  expect(worker.log).toContain('was deleted or moved while Lanekeeper was running');
  expect(existsSync(join(fleet.dir, 'a'))).toBe(false);
  fleet.startWorker('b');
  await fleet.until(() => fleet.isInReview('PAY-7'));
});

test("a worker's deleted clone gets its commits back from the database", async () => {
  const fleet = await fleetWithApprovedTicket({
    critic: [({ honestly }) => (rmSync(join(fleet.dir, 'a', 'repos'), { recursive: true }), honestly())],
  });

  await fleet.pass('a');

  expect(fleet.jira.status('PAY-7')).toBe('Code Review');
  expect(fleet.calls('writer')).toHaveLength(1);
});

test('a worker and a single daemon keep each other off one folder, and a killed worker leaves it free', async () => {
  const fleet = await fleetWithApprovedTicket();
  const alone = (...args) => {
    fleet.configure({ store: { kind: 'sqlite' }, stateDir: join(fleet.dir, 'a') });
    return fleet.start(args);
  };
  await fleet.cli('pause');
  const worker = fleet.startWorker('a');
  await fleet.until(worker.leads);
  const refused = { code: 2, stderr: expect.stringContaining('already running') };
  expect(await alone('run', '--once').ended).toMatchObject(refused);

  worker.child.kill('SIGKILL');
  await worker.ended;
  const daemon = alone('run');
  await fleet.until(() => daemon.output.stderr.includes('"started"'));

  fleet.configure();
  const late = fleet.startWorker('a');
  expect({ code: await late.ended, stderr: late.log }).toEqual(refused);
});
