import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startOnSmallDisk } from '../support/small-disk.ts';
import { writeFiles } from '../support/world/agents.ts';
import { createWorld, honestFiles } from '../support/world/index.ts';

test.each(['planner', 'writer', 'test command', 'critic', 'pull request'])(
  'a disk that fills up during the %s delays the ticket, and costs it no attempt',
  async (moment) => {
    const world = await createWorld({ config: { pollInterval: '100ms' } });
    const ballast = join(world.stateDir, 'ballast');
    let isDue = true;
    function fillAt(now) {
      if (now !== moment || !isDue) return;
      isDue = false;
      spawnSync('dd', ['if=/dev/zero', `of=${daemon.inside(ballast)}`, 'bs=4096', 'count=8192']);
    }
    Object.assign(world.scripts, {
      planner: ({ honestly }) => (fillAt('planner'), honestly()),
      writer: ({ key, cwd }) => (writeFiles(daemon.inside(cwd), honestFiles(key)), fillAt('writer')),
      critic: ({ honestly }) => (fillAt('critic'), honestly()),
    });
    world.forge.intercept(({ method }) => {
      if (method === 'POST') fillAt('pull request');
    });
    if (moment === 'test command') {
      const fill = `if mkdir "${world.dir}/filled"; then head -c 32m /dev/zero >"${ballast}"; fi`;
      world.configure({}, { commands: { test: `${fill}; echo x >.coverage && node run-tests.js` } });
    }
    const daemon = startOnSmallDisk(world, { size: '16m', timeout: 240_000 });
    const { reach } = daemon;
    world.file('PAY-7');
    const approved = reach(() => world.said('PAY-7').length > 0).then(() =>
      world.jira.move('PAY-7', 'Plan Approved'),
    );

    // More often than a ticket's own faults are put up with.
    await reach(() => daemon.log.match(/disk.*room.*ticket postponed/g)?.length >= 4);
    rmSync(daemon.inside(ballast));
    await approved;

    await reach(() => /ready for your review/.test(world.lastSaid('PAY-7')));
    expect(daemon.log).not.toMatch(/\bfault\b/);
    expect(world.jira.moves('PAY-7')).not.toContain('Escalated');
    expect(world.jira.property('PAY-7').counters).toEqual({});
    expect(world.origin.subjects('PAY-100-api')).toHaveLength(1);
    expect(world.forge.pullRequests).toHaveLength(1);
  },
);
