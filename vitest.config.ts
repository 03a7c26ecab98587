import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** Tests that run the built command, which Node then loads as it is. */
const built = { globalSetup: 'test/support/build-once.ts', server: { deps: { external: [/\.build-/] } } };

const stories = { ...built, isolate: false, testTimeout: 300_000 };

/** Those that `npm test` has time for. `npm run test:stories` runs them all. */
const BASIC_STORIES =
  'test/stories/{compatibility,critic-process,doctor,fleet,init,pipeline,planning}.test.ts';

/** Short files that take minutes. By their size they would start last, and end with one core idle. */
const SLOW =
  /\/real\/(languages|cheats|sweep-sample|fleet-chaos|eval-cases)\.|\/stories\/(machine|crashes)\./;

class SlowFirst extends BaseSequencer {
  async sort(files) {
    const isSlow = ({ moduleId }) => Number(SLOW.test(moduleId));
    return (await super.sort(files)).toSorted((a, b) => isSlow(b) - isSlow(a));
  }
}

export default defineConfig({
  test: {
    sequence: { sequencer: SlowFirst },
    // The default leaves one core free, which is half of a small machine.
    maxWorkers: '100%',
    // Projects start in the order of their names, so the simulation, the longest file, runs beside the stories.
    projects: [
      { test: { name: 'simulation', include: ['test/simulation/*.test.ts'] } },
      { test: { name: 'unit', include: ['test/unit/**/*.test.ts'], isolate: false, testTimeout: 120_000 } },
      { test: { name: 'stories', include: [BASIC_STORIES], ...stories } },
      {
        test: {
          name: 'more-stories',
          include: ['test/stories/*.test.ts'],
          exclude: [BASIC_STORIES],
          ...stories,
        },
      },
      { test: { name: 'sweep', include: ['test/sweep/*.sweep.ts'], ...built, testTimeout: 3_600_000 } },
      {
        test: {
          name: 'real',
          include: ['test/real/**/*.test.ts'],
          ...built,
          testTimeout: 300_000,
          hookTimeout: 300_000,
          maxConcurrency: 8,
        },
      },
    ],
  },
});
