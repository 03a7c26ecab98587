import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { createWorld } from '../support/world/index.ts';
import { startMailbox } from './mailbox.ts';
import { outcomeOf, withStore } from './outcome.ts';
import { KEY } from './scenarios.ts';

const PRELOAD = new URL('preload.mjs', import.meta.url).href;
/** A life is too short to repay optimising, least of all the WebAssembly of Node's HTTP parser. */
const SHORT_LIVED = ['--no-opt', '--liftoff-only', '--no-wasm-dynamic-tiering'];
/** `run --once` leaves a back-off for the next pass, so each outage costs one. */
const MOST_PASSES = 20;

/**
 * Takes one ticket through a scenario with the built daemon, which is killed once at each of `targets` that it reaches
 * and then started again. A point is `before NAME` or `after NAME`, for a name in `writes`.
 * `config` goes on top of the scenario's. `prepare(world, mailbox)` runs first, and `afterKill(world)` between lives.
 */
export async function play(scenario, { targets = [], config, prepare, afterKill } = {}) {
  const mailbox = await startMailbox();
  const mail = { url: `smtp://127.0.0.1:${mailbox.port}`, to: 'ops@example.com' };
  const world = await createWorld({
    ...scenario.world,
    config: { ...scenario.world.config, ...config, mail },
  });
  await prepare?.(world, mailbox);
  const [planFile, journal] = ['sweep-plan.json', 'sweep-journal'].map((name) => join(world.dir, name));
  const writes: string[] = [];
  const kills: string[] = [];
  const made = {};
  let position = 'start';

  async function live() {
    const left = targets.filter((point) => !kills.includes(point));
    writeFileSync(
      planFile,
      JSON.stringify({ journal, targets: left, mailPort: mailbox.port, made, position }),
    );
    writeFileSync(journal, '');
    const options = {
      env: { SWEEP_PLAN: planFile },
      nodeOptions: [...SHORT_LIVED, '--import', PRELOAD],
    };
    const result = await world.spawnBuilt(['run', '--once'], options).ended;
    const entries = readFileSync(journal, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    for (const entry of entries.filter(({ write }) => write)) {
      writes.push(entry.name);
      made[entry.write] = (made[entry.write] ?? 0) + 1;
      position = entry.position;
    }
    const killed = entries.at(-1)?.killed;
    expect(result.signal, result.stderr).toBe(killed ? 'SIGKILL' : null);
    return { ...result, killed };
  }

  async function workUntilRest(restsIn) {
    for (let passes = 0; ;) {
      const { code, stderr, killed } = await live();
      if (killed) {
        kills.push(killed);
        await afterKill?.(world);
        continue;
      }
      const story = `Last killed ${kills.at(-1) ?? 'nowhere'}.\n${stderr}`;
      expect([0, 4], story).toContain(code);
      const unsettled = await withStore(world, (store) => store.unsettled('work'));
      if (code === 0 && unsettled.length === 0) {
        expect(world.jira.status(KEY), `${story}\n${world.lastSaid(KEY)}`).toBe(restsIn);
        return;
      }
      expect(++passes, story).toBeLessThan(MOST_PASSES);
    }
  }

  for (const { act, restsIn, until = () => true } of scenario.acts) {
    for (let isOwed = true; isOwed;) {
      const killsBefore = kills.length;
      act(world);
      await workUntilRest(restsIn);
      isOwed = !until(world);
      if (isOwed) expect(kills.length, world.lastSaid(KEY)).toBeGreaterThan(killsBefore);
    }
  }
  return { world, writes, kills, mails: mailbox.subjects, outcome: await outcomeOf(world) };
}
