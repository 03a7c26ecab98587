import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startOnSmallDisk } from '../support/small-disk.ts';
import { writeFiles } from '../support/world/agents.ts';
import { createWorld, honestFiles } from '../support/world/index.ts';

/** Needs 16 MB for a moment, and removes what it wrote whether or not that worked. */
const NEEDS_ROOM = 'head -c 16m /dev/zero >big; code=$?; rm -f big; [ $code = 0 ]';

/** Files a ticket for a daemon whose state folder is a 32 MB disk of its own, with 24 MB taken by `ballast`. */
async function startWithLittleRoom(world) {
  await world.planAndApprove('PAY-7');
  world.loseState();
  const prepare = 'head -c 24m /dev/zero >"$0/ballast"';
  const daemon = startOnSmallDisk(world, { size: '32m', prepare, timeout: 200_000 });
  world.scripts.writer = ({ key, cwd }) => writeFiles(daemon.inside(cwd), honestFiles(key));
  return {
    waits: () => daemon.log.match(/disk is full.*ticket postponed/g)?.length ?? 0,
    reach: daemon.reach,
    makeRoom: () => rmSync(daemon.inside(join(world.stateDir, 'ballast'))),
  };
}

test.each(['setup', 'build', 'writer'])(
  'a %s that runs out of room and cleans up after itself waits, at no cost to the ticket',
  async (who) => {
    const world = await createWorld({ config: { pollInterval: '100ms', limits: { faults: 1 } } });
    const command = ['sh', '-c', `${NEEDS_ROOM} && exec "$@"`, 'sh', ...world.agent.command];
    if (who === 'writer')
      world.configure({
        agents: { planner: world.agent, critic: world.agent, writer: { kind: 'command', command } },
      });
    else world.configure({}, { commands: { [who]: NEEDS_ROOM } });
    const daemon = await startWithLittleRoom(world);

    await daemon.reach(() => daemon.waits() >= 4 || world.said('PAY-7').length > 1);
    expect(world.said('PAY-7').slice(1)).toEqual([]);
    daemon.makeRoom();

    await daemon.reach(() => world.forge.pullRequests.length === 1);
    expect(world.jira.property('PAY-7').counters).toEqual({});
  },
);

test('a test that only mentions a full disk stops waiting, even where there is little room', async () => {
  const world = await createWorld({
    config: { pollInterval: '10ms', limits: { attempts: 1 } },
    lane: { commands: { test: "[ ! -e src/pay7.js ] || { echo 'No space left on device'; exit 1; }" } },
  });
  const daemon = await startWithLittleRoom(world);

  await daemon.reach(() => world.jira.status('PAY-7') === 'Escalated');

  expect(daemon.waits()).toBe(10);
  expect(world.lastSaid('PAY-7')).toContain('The test command failed');
});
