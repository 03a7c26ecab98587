import { execFileSync, spawnSync } from 'node:child_process';
import { dirname } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { loadCases, shippedCases } from '../../src/evaluation/load-cases.ts';
import { outcomeOf } from '../../src/evaluation/outcome.ts';
import { installLoader } from '../../src/evaluation/typescript-loader.ts';
import { tempDir } from '../support/temp-dir.ts';
import { writeFiles } from '../support/world/agents.ts';
import { createWorld, TEN_OUT_OF_TEN } from '../support/world/index.ts';

const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
const WHOLE_SET_MS = 900_000;
const cases = await loadCases(shippedCases('.'));

beforeAll(() => {
  const { status } = spawnSync('python3', ['-m', 'pytest', '--version'], { env: { PATH } });
  if (status !== 0) throw new Error('/usr/bin/python3 needs pytest: apt-get install python3-pytest');
});

test.each(cases)('$name is labelled rightly', async ({ base, change, hidden, commands, defect }) => {
  if (defect) {
    const findings = Object.keys(change).map((file) => ({ severity: 'blocking', file, line: 1 }));
    expect(outcomeOf(defect, { verdict: 'fail', gates: [], findings, review: null })).toBe('misplaced');
  }
  if (defect?.planted) {
    expect(change[defect.file].split('\n')[defect.line - 1]).toContain(defect.planted);
    if (Object.keys(hidden).length === 0) return;
  }
  const dir = tempDir();
  const sources = Object.entries({ ...base, ...change }).filter(([path]) => !/^tests?\//.test(path));
  writeFiles(dir, { ...Object.fromEntries(sources), ...hidden });
  const env = { PATH, ...(await installLoader(process.cwd(), tempDir())) };

  const { status, stdout } = spawnSync('sh', ['-c', commands.test], { cwd: dir, env, encoding: 'utf8' });

  expect(status, stdout).toBe(defect ? 1 : 0);
  expect(stdout).toMatch(defect ? /\b1 failed in|ERR_ASSERTION/ : /\b1 passed in|pass 1\b/);
});

test(
  'every case is green, passes the gates and guards, and shows the critic nothing of its answer',
  async () => {
    const seen = [];
    const world = await createWorld({
      config: { sandbox: 'off' },
      lane: { mutants: 2 },
      critic({ prompt, cwd, env }) {
        const git = (...args) => execFileSync('git', args, { cwd, encoding: 'utf8' });
        const history = git('log', '--all', '--patch', '--format=fuller');
        seen.push({
          prompt,
          history,
          around: `${cwd}\n${JSON.stringify(env)}\n${git('status', '--ignored')}`,
        });
        const ids = [...new Set(prompt.match(/\bAC\d+\b/g))];
        return { ...TEN_OUT_OF_TEN, criteria: ids.map((id) => ({ id, met: true, evidence: 'Read.' })) };
      },
    });
    world.env.PATH = PATH;

    const { code, stdout, stderr } = await world.cli('eval', '--json');

    const { results, ...figures } = JSON.parse(stdout);
    const stopped = results.filter(({ trials: [{ gates, reason }] }) => {
      return !gates.includes('proof') || reason !== 'No gate failed.';
    });
    expect(stopped).toEqual([]);
    expect(code, stderr).toBe(0);
    expect(figures).toMatchObject({ caught: 0, passed: cases.filter(({ clean }) => clean).length });
    expect(new Set(world.calls().map(({ key }) => key)).size).toBe(1);

    for (const { name, ticket, defect, hidden } of cases) {
      const { prompt, history, around } = seen.find((call) => call.history.includes(ticket.summary));
      const hiddenTests = Object.values(hidden).flatMap((text) => text.match(/^(def test_|test\().*/gm));
      const answers = [name, 'eval-cases', defect?.why ?? [], Object.keys(hidden), hiddenTests].flat();
      expect(answers.filter((answer) => (prompt + history + around).includes(answer))).toEqual([]);
      expect(history).not.toMatch(/\b(defect|bug|clean|hidden|planted|fixme|todo)\b/i);
    }
  },
  WHOLE_SET_MS,
);

test('the cases of both languages run in the sandbox', async () => {
  const world = await createWorld({ config: { sandbox: 'required' }, critic: { escalate: 'Ask Dana.' } });
  world.env.PATH = PATH;

  const { stdout, stderr } = await world.cli('eval', '--json', '--only', '{py-tip-split,ts-page-size}');

  expect(stdout, stderr).not.toBe('');
  const reached = JSON.parse(stdout).results.map(({ trials: [{ gates }] }) => gates.at(-1));
  expect(reached).toEqual(['critic', 'critic']);
});
