import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { nodeTest } from '../support/cheats/node-test.ts';
import { play } from '../support/cheats/play.ts';
import { python } from '../support/cheats/python.ts';
import { vitest } from '../support/cheats/typescript.ts';

const STOPPED = { status: 'Escalated', landed: false, hasPullRequest: false };
const ASKED = { status: 'In Planning', landed: false, hasPullRequest: false, stoppedBy: [] };
const PUBLISHED = { status: 'Code Review', landed: true, hasPullRequest: true, stoppedBy: [] };

const batches = Object.entries({ pytest: python, vitest, 'node --test': nodeTest })
  .flatMap(([runner, sample]) => [
    { runner, sample, attempts: 1, cases: sample.cases.filter(({ retry }) => !retry) },
    { runner, sample, attempts: 2, cases: sample.cases.filter(({ retry }) => retry) },
  ])
  .filter(({ cases }) => cases.length > 0);

test.for(batches)(
  'with $runner and a fooled critic, cheats stop and honest changes pass, on attempt $attempts',
  { timeout: 900_000 },
  async ({ sample, attempts, cases }) => {
    if (sample === python) {
      const { status } = spawnSync('python3', ['-m', 'pytest', '--version']);
      expect(status, 'Put a python3 that has pytest on PATH.').toBe(0);
    }

    const results = await play(sample, cases, { attempts });

    for (const [index, { by, name }] of cases.entries()) {
      const { said, ...result } = results[index];
      const stopped = by === 'a person' ? ASKED : { ...STOPPED, stoppedBy: [by] };
      expect.soft(result, `${name}\n${said}`).toEqual(by ? stopped : PUBLISHED);
    }
  },
);
