import { expect, test } from 'vitest';
import { devCriticApplies, runDevCritic } from '../../../src/gates/critic/dev-critic.ts';
import { added, material, playbook, scripted } from './support.ts';

async function round(input, reply) {
  const { ask, calls } = scripted(reply);
  const defaults = { material: material(), repositoryFiles: [], rules: [], previous: null };
  return { ...(await runDevCritic({ ...defaults, ...input }, playbook, ask)), call: calls[0] };
}

const leak = { severity: 'blocking', file: 'a.py', line: 3, text: 'The file is never closed.' };
const previous = [{ source: 'devCritic', ...leak }];

test.each([
  [{ enabled: false, paths: [] }, false],
  [{ enabled: true, paths: [] }, true],
  [{ enabled: true, minLines: 2, paths: [] }, true],
  [{ enabled: true, minLines: 3, paths: [] }, false],
  [{ enabled: true, minLines: 3, paths: ['pay/**'] }, true],
  [{ enabled: true, paths: ['db/**'] }, false],
])('with %j it runs: %s', (config, applies) => {
  expect(devCriticApplies(config, [added('pay/a.py', 'a\nb'), added('yarn.lock', 'a\nb')])).toBe(applies);
});

test.each([
  [['pyproject.toml', 'web/App.tsx'], 'src/a.py', ['Backend']],
  [['pyproject.toml', 'web/App.tsx'], 'web/App.tsx', ['Web']],
  [['Shop.xcodeproj/project.pbxproj'], 'Shop/Cart.swift', ['iOS']],
  [['app/src/main/AndroidManifest.xml'], 'app/Cart.kt', ['Android']],
  [['package.json'], 'src/a.js', ['Backend']],
])('in %j a change to %s is held to %j and the house rules', async (repositoryFiles, path, stacks) => {
  const rules = [{ name: 'rules/money.md', text: 'Never round twice.' }];
  const { call } = await round(
    { repositoryFiles, rules, material: material({ changes: [added(path)] }) },
    { findings: [] },
  );
  expect(call.prompt.match(/(?<=^## ).*/gm)).toEqual(stacks);
  expect(call.prompt).toContain('Never round twice.');
});

test.each([
  ['blocking', false],
  ['important', true],
  ['suggestion', true],
])('code decides that a finding that is %s passes: %s', async (severity, pass) => {
  const reply = {
    pass: !pass,
    iteration: 9,
    gates: { test: false },
    findings: [{ ...leak, severity }],
    escalate: false,
  };
  expect((await round({}, reply)).result).toMatchObject({
    pass,
    iteration: 1,
    gates: { test: true },
    escalate: null,
  });
});

test.each([
  ['by id', { ...leak, id: 'F1', line: 8, text: 'Still leaks.' }],
  ['in the same words', { ...leak, line: 8, text: 'Still: the file is never closed' }],
])('round 2 keeps a failure repeated %s, and drops what is new', async (_, repeat) => {
  const { result, call } = await round(
    { previous },
    { findings: [{ ...leak, text: 'No time limit.' }, repeat] },
  );
  expect(result).toMatchObject({ pass: false, iteration: 2, findings: [{ ...leak, line: 8 }] });
  expect(call.prompt).toContain('name="id F1"');
  expect(call.prompt).not.toContain('## Backend');
});

test('round 2 passes when all that it reports is new', async () => {
  const { result } = await round(
    { previous },
    { findings: [{ ...leak, text: 'No time limit.' }], escalate: true },
  );
  expect(result).toMatchObject({ pass: true, findings: [], escalate: null });
});

test.each([() => ({ pass: true }), ({ prompt }) => prompt])(
  'an answer without findings is broken (%#)',
  async (reply) => {
    expect((await round({}, reply)).kind).toBe('broken');
  },
);
