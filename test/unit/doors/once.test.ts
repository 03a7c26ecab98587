import { appendFileSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openSqliteStore } from '../../../src/adapters/store/sqlite.ts';
import { createTracker } from '../../../src/adapters/trackers/create-tracker.ts';
import { openDoors, takeWaiting } from '../../../src/app/doors.ts';
import { ServiceError } from '../../../src/basics/errors.ts';
import { TrackerConfig } from '../../../src/config/tracker.ts';
import { takeFolder } from '../../../src/tickets/doors/folder.ts';
import { readGeneric } from '../../../src/tickets/doors/hooks/generic.ts';
import { fileTicket } from '../../../src/tickets/doors/intake.ts';
import { startFakeJira } from '../../support/fake-jira/index.ts';
import { tempDir } from '../../support/temp-dir.ts';
import { signed, TICKET } from './support.ts';

const log = { debug() {}, info() {}, warn() {}, error() {} };
const ticket = {
  text: `${TICKET}- **Bold**, \`code\` and a [link](https://wiki.example)\n`,
  name: 'ticket.md',
};
const down = () => Promise.reject(new ServiceError('tracker', 'transient', 'The tracker is down.'));

/** A real store and tracker, with a clock on which waiting takes no time. */
async function createIntake(deployment = 'local') {
  const stateDir = tempDir();
  const jira = deployment === 'local' ? null : await startFakeJira({ deployment });
  const store = await openSqliteStore(stateDir);
  onTestFinished(() => Promise.all([store.close(), jira?.close()]));
  const { signal } = new AbortController();
  const tracker = await createTracker(TrackerConfig.parse(jira?.config ?? { kind: 'local' }), {
    stateDir,
    log,
    signal,
  });
  let skippedMs = 0;
  const clock = { now: () => Date.now() + skippedMs, sleep: async (ms) => void (skippedMs += ms * 20) };
  const intake = { submissions: store.submissions, clock, signal, tracker, redact: (text) => text, stateDir };
  async function keys() {
    const found = [];
    for await (const { key } of tracker.search(null)) found.push(key);
    return found;
  }
  return { intake, jira, store, keys };
}

test.each(['local', 'cloud', 'datacenter'])(
  'a process that dies between filing and recording leaves one ticket: %s',
  async (deployment) => {
    const { intake, keys } = await createIntake(deployment);
    const namesake = await fileTicket(intake, { ...ticket, text: TICKET });
    await new Promise((died) => {
      const submissions = { ...intake.submissions, record: () => new Promise(died), renew: async () => {} };
      void fileTicket({ ...intake, submissions }, ticket, 'delivery');
    });

    const { key } = await fileTicket(intake, ticket, 'delivery');

    expect(await keys()).toEqual([namesake.key, key]);
  },
);

test("a ticket whose key was lost with Jira's answer is found, and handed over", async () => {
  const { intake, jira, keys } = await createIntake('cloud');
  const fix = jira.intercept(async ({ method, path }, proceed) =>
    method === 'POST' && path.endsWith('/issue') ? (await proceed(), 'drop') : undefined,
  );
  await expect(fileTicket(intake, ticket)).rejects.toThrow(ServiceError);
  fix();

  await fileTicket(intake, ticket);

  expect(await keys()).toEqual(['PAY-1']);
  expect(jira.status('PAY-1')).toBe('Ready for Planning');
});

test('a delivery that meets an outage is kept, and filed by the next look', async () => {
  const { intake, store, keys } = await createIntake();
  const { stateDir, redact, clock, signal } = intake;
  const instanceWith = (tracker) => ({
    engine: { store, clock, signal, log },
    assembly: () => ({ tracker, services: { redact }, loaded: { config: { stateDir, doors: {} } } }),
  });
  expect(await openDoors(instanceWith({ submit: down }), { wake() {} }).deliver(ticket, 'first')).toBeNull();

  expect(await takeWaiting(instanceWith(intake.tracker))).toBe(1);

  expect(await keys()).toEqual(['LOCAL-1']);
  expect(readdirSync(join(stateDir, 'submissions', 'waiting'))).toEqual([]);
});

test('a file stays in the folder while it is being written, and while the tracker is down', async () => {
  const { intake } = await createIntake();
  const folder = { dir: tempDir(), settleMs: 2000, log };
  const file = join(folder.dir, 'a.md');
  writeFileSync(file, TICKET);
  const clock = { ...intake.clock, sleep: async () => appendFileSync(file, '- The last line\n') };

  expect(await takeFolder({ ...intake, clock }, folder)).toBe(0);
  await expect(takeFolder({ ...intake, tracker: { submit: down } }, folder)).rejects.toThrow('down');
  expect(existsSync(file)).toBe(true);

  expect(await takeFolder(intake, folder)).toBe(1);
  expect((await intake.tracker.read('LOCAL-1')).description).toContain('The last line');
});

test('a whsec_ secret is base64, and one good signature among several is enough', () => {
  const secret = Buffer.from([0, 255, 254, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]);
  const { headers, body } = signed('generic', TICKET, { secret });
  headers['webhook-signature'] = `v1,older ${headers['webhook-signature']}`;
  const delivery = { header: (name) => headers[name], body: Buffer.from(body), receivedAt: Date.now() };
  expect(readGeneric(delivery, { secret: `whsec_${secret.toString('base64')}` }).kind).toBe('ticket');
});
