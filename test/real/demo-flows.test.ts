import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bareMachine, built } from '../support/command-line.ts';
import { tempDir } from '../support/temp-dir.ts';

async function demo(flow) {
  const cwd = tempDir();
  const { code, stderr } = await built(['demo', '--flow', flow, '--dir', 'demo'], {
    cwd,
    env: bareMachine(cwd),
  });
  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(/needs your approval[^]*You approve the commit[^]*pull request is up to date/);
  const dir = join(cwd, 'demo');
  const git = (...args) => execFileSync('git', args, { cwd: join(dir, 'origin/api.git'), encoding: 'utf8' });
  return { told: stderr, dir, git };
}

test('a feature is redrafted after a NO-GO, stops once and is released', async () => {
  const { told, git } = await demo('feature');
  expect(told).toMatch(
    /Routed as a feature[^]*NO-GO[^]*No requirement covers criterion AC2[^]*is GO[^]*fraction of a cent/,
  );
  expect(git('show', 'SHOP-4-api:src/discount.js')).toContain('SPRING10');
});

test('a false chore goes back to the router, and a true one is released with no test touched', async () => {
  const { told, git } = await demo('chore');
  expect(told).toMatch(
    /This is not a chore[^]*Is that meant\?[^]*The claim holds[^]*No existing test was touched/,
  );
  expect(git('diff', '--name-only', 'main', 'SHOP-5-api')).toBe('src/shipping.js\n');
  expect(git('branch', '--list', '*SHOP-6*')).toBe('');
});

test("a hotfix that weakens a test is disqualified, and the arbiter's choice is released with a retrospective", async () => {
  const { told, git, dir } = await demo('hotfix');
  expect(told).toMatch(/Routed as a hotfix[^]*"smallest" fix is out[^]*The arbiter chose/);
  expect(git('show', 'SHOP-7-api:src/shipping.js')).toContain('Number(subtotalCents)');
  expect(existsSync(join(dir, 'state/tickets/SHOP-7/SHOP-7-retrospective.md'))).toBe(true);
});

test('a story is split across two repositories, whose pull requests are merged in order', async () => {
  const cwd = tempDir();
  const { code, stderr } = await built(['demo', '--flow', 'split', '--dir', 'demo'], {
    cwd,
    env: bareMachine(cwd),
  });

  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(/Split into LOCAL-1, LOCAL-2[^]*Blocked by LOCAL-1[^]*2 of 2 parts done/);
  const shown = execFileSync('git', ['show', 'main:src/arrival.js'], {
    cwd: join(cwd, 'demo/origin/ui.git'),
  });
  expect(shown.toString()).toContain('Arrives tomorrow');
});
