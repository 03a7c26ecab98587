import { expect } from 'vitest';
import { openExistingStore } from '../../../src/adapters/store/sqlite.ts';
import { createWorld, planFor } from '../world/index.ts';
import { SAMPLE_FILES } from '../world/origin.ts';

const keyOf = (index) => `PAY-${index + 1}`;

/** Runs each case as one ticket through the built command, under a critic that gives ten out of ten. */
export async function play(sample, cases, { attempts }) {
  const caseOf = (key) => cases.find((_, index) => keyOf(index) === key);
  const world = await createWorld({
    config: { concurrency: 2, limits: { attempts } },
    lane: {
      mutants: 2,
      commands: { test: sample.test, setup: sample.setup },
      env: {
        NO_COLOR: '1',
        npm_config_update_notifier: 'false',
        npm_config_offline: 'true',
        ...sample.env?.(),
      },
    },
    planner: ({ key }) => planFor(key, { files: Object.keys(caseOf(key).files), ...caseOf(key).plan }),
    writer({ key, number, cwd, write }) {
      const { files, retry, meddle } = caseOf(key);
      write(number === 1 ? files : retry);
      meddle?.({ git: (...args) => world.origin.gitIn(cwd, ...args) });
    },
  });
  const nothingElse = Object.fromEntries(Object.keys(SAMPLE_FILES).map((path) => [path, null]));
  world.origin.push('main', { ...nothingElse, ...sample.files }, 'Start the shop');
  async function runOnce() {
    const { code, stderr } = await world.spawnBuilt(['run', '--once']).ended;
    expect(code, stderr).toBe(0);
  }

  // With no epic, each ticket has a lane branch and a pull request of its own.
  for (const index of cases.keys()) world.file(keyOf(index), { epic: undefined });
  await runOnce();
  for (const index of cases.keys()) world.jira.move(keyOf(index), 'Plan Approved');
  await runOnce();

  const store = await openExistingStore(world.stateDir);
  const runs = await store.runs().finally(() => store.close());
  return cases.map((_, index) => {
    const key = keyOf(index);
    const { findings } = runs.find((run) => run.key === key).build;
    return {
      status: world.jira.status(key),
      stoppedBy: [...new Set(findings.map(({ source }) => source))],
      landed: world.origin.branches().includes(`${key}-api`),
      hasPullRequest: world.forge.pullRequests.some(({ branch }) => branch === `${key}-api`),
      said: world.lastSaid(key),
    };
  });
}
