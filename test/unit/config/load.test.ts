import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { UsageError } from '../../../src/basics/errors.ts';
import { followFallbacks } from '../../../src/config/reading/fallback.ts';
import { loadConfig } from '../../../src/config/load.ts';
import { withAbsolutePaths } from '../../../src/config/paths.ts';
import { agentFor } from '../../../src/config/roles.ts';
import { Config } from '../../../src/config/schema.ts';
import { readYaml } from '../../../src/config/yaml-file.ts';
import { tempDir } from '../../support/temp-dir.ts';

const LANES = 'lanes:\n  api: { repo: /api, commands: { test: pytest } }\n';
const JIRA = 'kind: jira, url: https://acme.example, email: a@acme.example, jql: project = PAY';

function save(yaml, beside = {}) {
  const dir = tempDir();
  for (const [name, text] of Object.entries({ 'lanes.yaml': yaml, ...beside }))
    writeFileSync(join(dir, name), text);
  return join(dir, 'lanes.yaml');
}

const load = (yaml, env = {}, beside = {}) => loadConfig(save(yaml, beside), env);
const laneOf = async (keys, env = {}) =>
  (await load(`lanes:\n  api: { repo: /api, ${keys} }`, env)).config.lanes.api;

async function refusalOf(loading) {
  const error = await loading.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  return error.message.replaceAll(/^\S*\//gm, '');
}

/** These lanes, every default, and paths that start at `dir`. */
function defaultConfig(dir, lanes) {
  const { data, problems } = followFallbacks({ lanes });
  expect(problems).toEqual([]);
  return withAbsolutePaths(Config.parse(data), dir, '/home/nobody');
}

describe('values', () => {
  test('one lane is a whole config', async () => {
    const { config, file } = await load(LANES);
    expect(config).toEqual(
      defaultConfig(dirname(file), { api: { repo: '/api', commands: { test: 'pytest' } } }),
    );
    expect(config).toMatchObject({
      stateDir: join(dirname(file), '.lanekeeper'),
      pollInterval: 5000,
      tracker: { kind: 'local' },
      forge: { kind: 'local' },
      limits: { attempts: 3, agentTimeout: 1_800_000, checksGrace: 120_000 },
      lanes: { api: { base: 'main', branch: '{epic}-{lane}', network: true } },
    });
  });

  test('empty keys are absent, and a tracker with no kind is local', async () => {
    const { config } = await load(
      `http:\nlimits:\nrubric: \${RUBRIC:-}\ntracker: { approvers: ann }\n${LANES}`,
    );
    expect([config.http, config.rubric, config.limits.attempts]).toEqual([undefined, undefined, 3]);
    expect(config.tracker).toMatchObject({ kind: 'local', approvers: ['ann'] });
  });

  test('text that YAML takes for something else stays as typed', async () => {
    const lane = await laneOf(
      'base: 1.10, branch: {key}-{lane}, env: { A: 007, B: True }, commands: { test: true, lint: "" }',
    );
    expect(lane).toMatchObject({ base: '1.10', branch: '{key}-{lane}', env: { A: '007', B: 'True' } });
    expect(lane.commands).toEqual({ test: 'true' });
  });

  test('lanes share settings through an anchor', async () => {
    const { config } = await load(
      'lanes:\n  a: &a { repo: /a, commands: { test: "$${X}" } }\n  b: { <<: *a, repo: /b }',
    );
    expect(config.lanes.b).toMatchObject({ repo: '/b', commands: { test: '${X}' } });
  });

  test('a config pasted from a web page has ordinary spaces', async () => {
    const { config } = await load(`tracker: { ${JIRA}, token: t }\n${LANES}`.replaceAll(' ', '\u00A0'));
    expect(config.tracker.jql).toBe('project = PAY');
  });

  test('files saved on Windows give the same config', async () => {
    const yaml = `\uFEFFconcurrency: \${N}\n${LANES}`.replaceAll('\n', '\r\n');
    expect((await load(yaml, {}, { '.env': '\uFEFFN=2\r\n' })).config.concurrency).toBe(2);
  });
});

describe('variables', () => {
  test('the environment wins over .env, and comments are left alone', async () => {
    const yaml = `# \${UNSET}\nconcurrency: \${N}\nautoFix: \${FIX}\nhttp: { port: \${PORT:-7420} }\n${LANES}`;
    const { config, env } = await load(yaml, { N: '8', FIX: undefined }, { '.env': 'N=2\nexport FIX=true' });
    expect(config).toMatchObject({ concurrency: 8, autoFix: true, http: { port: 7420 } });
    expect(env).toEqual({ N: '8', FIX: 'true' });
  });

  test('whatever a variable holds arrives as that one value', async () => {
    const file = save('lanes:\n  api: { repo: /api, commands: { test: t }, env: { A: ${A}, B: ${B:-x,y} } }');
    const awkward = fc.string({ unit: fc.constantFrom(...'a \n:,#"\'{}[]'.split(''), '${A}', '$&', '$${') });
    const arrives = fc.asyncProperty(awkward, async (A) => {
      expect((await loadConfig(file, { A })).config.lanes.api.env).toEqual({ A, B: 'x,y' });
    });
    await fc.assert(arrives, { seed: 1, numRuns: 40 });
  });

  test('a virtual environment named .env is no obstacle', async () => {
    const file = save(LANES);
    mkdirSync(join(dirname(file), '.env'));
    expect((await loadConfig(file, {})).env).toEqual({});
  });

  test('credentials are collected for redaction', async () => {
    const yaml = `tracker: { ${JIRA}, token: \${T} }\nforge: { kind: github, token: forge-token }
mail: { url: "smtp://me:p%40ss@localhost", to: ops@acme.example }\n${LANES}`;
    expect((await load(yaml, { T: 'jira-token' })).secrets).toEqual([
      'jira-token',
      'forge-token',
      'p%40ss',
      'p@ss',
    ]);
  });
});

test('paths start at the file, and remotes are left alone', async () => {
  const yaml = `sandboxPaths: { readable: ~/.m2 }
agents:
  writer: { kind: command, command: [node, agent.js, --fast, ./out, a/b], fallback: { kind: codex, command: bin/codex } }
lanes:
  a: { repo: a, rubric: r.yaml, commands: { test: t } }
  b: { repo: "git@acme.example:b.git", commands: { test: t } }
  c: { repo: "https://acme.example/c.git", commands: { test: t } }`;
  const { config, file } = await load(yaml, { HOME: '/home/ann' }, { 'agent.js': '' });
  const at = (path) => join(dirname(file), path);
  expect(config).toMatchObject({
    sandboxPaths: { readable: ['/home/ann/.m2'] },
    agents: {
      writer: {
        command: ['node', at('agent.js'), '--fast', at('out'), 'a/b'],
        fallback: { command: [at('bin/codex')] },
      },
    },
    lanes: {
      a: { repo: at('a'), rubric: at('r.yaml') },
      b: { repo: 'git@acme.example:b.git' },
      c: { repo: 'https://acme.example/c.git' },
    },
  });
});

test('a lane with no repository takes that of its fallback, along a chain', () => {
  const commands = { test: 't' };
  const { lanes } = defaultConfig('/', {
    jobs: { fallback: 'db', base: 'main', commands },
    db: { repo: '', fallback: 'API', commands },
    own: { repo: '/own', fallback: 'api', commands },
    api: { repo: '/api', forgeRepo: 'acme/api', base: 'develop', commands },
  });
  expect(Object.values(lanes).map(({ repo, forgeRepo, base }) => [repo, forgeRepo, base])).toEqual([
    ['/api', 'acme/api', 'main'],
    ['/api', 'acme/api', 'develop'],
    ['/own', undefined, 'main'],
    ['/api', 'acme/api', 'develop'],
  ]);
});

describe('refusals', () => {
  test('every problem is listed at once, with its line and fix', async () => {
    const yaml = `pollIntervall: 5s
concurrency: \${SLOTS}
flow: fast
tracker: { jql: project = PAY }
agents: { writter: { kind: claude }, critic: { kind: cloud } }
limits: { agentTimeout: 30 }
lanes:
  api:
    commands: { tests: pytest }
  db: { fallback: apy, branch: "{sprint}", commands: pytest }`;
    expect(await refusalOf(load(yaml))).toMatchInlineSnapshot(`
      "lanes.yaml:1: pollIntervall is not a known key. Did you mean "pollInterval"?
      lanes.yaml:2: concurrency needs the variable SLOTS, which is not set. Set it in the environment or in the .env beside this file, or write \${SLOTS:-default}. To leave it for a shell, write $\${SLOTS}.
      lanes.yaml:3: flow must be one of: staged, factory.
      lanes.yaml:4: tracker.jql needs "kind: jira". Set the kind, or remove the key.
      lanes.yaml:5: agents.writter is not a role. Did you mean "writer"?
      lanes.yaml:5: agents.critic.kind must be one of: command, claude, codex, gemini, opencode.
      lanes.yaml:6: limits.agentTimeout must be a number above zero with a unit, such as 200ms, 5s, 30m, 2h or 7d.
      lanes.yaml:8: lanes.api.repo is empty. Set it to a checkout or a clone URL, or name another lane in "fallback".
      lanes.yaml:9: lanes.api.commands.test is required (Runs the tests). Add it.
      lanes.yaml:9: lanes.api.commands.tests is not a known key. Did you mean "test"?
      lanes.yaml:10: lanes.db.branch may use only the placeholders {epic}, {lane} and {key}.
      lanes.yaml:10: lanes.db.commands must be a mapping of "key: value" lines.
      lanes.yaml:10: lanes.db.fallback names no lane. Did you mean "api"?"
    `);
  });

  test.each([
    ['', 'lanes is required'],
    ['lanes: {}', 'at least one lane'],
    ['- a', 'The file must be a mapping'],
    [
      `${LANES}  API: { repo: /b, commands: { test: t } }`,
      ':3: lanes.API differs from "api" only in letter case',
    ],
    ['lanes:\n  a: { fallback: b }\n  b: { fallback: a }', 'circle (a → b → a)'],
    [`${LANES}${LANES}`, ':3: This is not valid YAML. This key appears twice'],
    ['lanes:\n\tapi: {}', 'spaces, not tabs'],
    [`limits: {attempts:5}\n${LANES}`, 'Put a space after its colon'],
    ['lanes:\n  a:\n    commands:\n      test: ! grep TODO', 'starts with ! in quotes'],
    [`stateDir: \${A:-\${B}}\n${LANES}`, 'neither ${NAME} nor ${NAME:-default}'],
    [`stateDir: \${constructor}\n${LANES}`, 'constructor, which is not set'],
    [`agents: { "reviewr:security": { kind: claude } }\n${LANES}`, 'Did you mean "reviewer:security"?'],
    ['lanes: &a { api: *a }', 'An alias contains itself'],
  ])('%j says %s', async (yaml, expected) => {
    expect(await refusalOf(load(yaml))).toContain(expected);
  });

  test.each([
    '"hunter2',
    '*hunter2',
    '!hunter2',
    '>hunter2',
    '[hunter2]',
    '{hunter2}',
    '@hunter2',
    'a: hunter2',
  ])('the mistyped token %s is not printed', async (token) => {
    const message = await refusalOf(load(`forge:\n  kind: github\n  token: ${token}\n${LANES}`));
    expect(message).toMatch(/^lanes\.yaml:\d+: /);
    expect(message).not.toContain('hunter2');
  });

  test('a file that is missing, too large or not UTF-8 says so', async () => {
    expect(await refusalOf(loadConfig(join(tempDir(), 'none.yaml'), {}))).toContain('lanekeeper init');
    expect(await refusalOf(load('#'.repeat(5 * 2 ** 20)))).toContain('limit of 4 MiB');
    expect(await refusalOf(load(Buffer.from(`\uFEFF${LANES}`, 'utf16le')))).toContain('encoding UTF-8');
  });
});

test('another YAML file is read as written, with the same errors', async () => {
  const Rubric = z.strictObject({ title: z.string(), weights: z.array(z.number()) });
  expect(await readYaml(save('title: ${X}\nweights: [0.40]'), Rubric)).toEqual({
    title: '${X}',
    weights: [0.4],
  });
  expect(await refusalOf(readYaml(save('title: a\nweights:\n  - 1\n  - x\ntitel: b'), Rubric))).toBe(
    'lanes.yaml:4: weights[1] must be a number.\nlanes.yaml:5: titel is not a known key. Did you mean "title"?',
  );
});

describe('the agent of a role', () => {
  const named = (roles, scope) =>
    Object.fromEntries(roles.map((role) => [role, { kind: 'codex', model: `${scope} ${role}`, turns: 5 }]));

  function agentOf(role, global, local) {
    const config = defaultConfig('/', {
      api: { repo: '/api', commands: { test: 't' }, agents: named(local, 'lane') },
    });
    return agentFor({ ...config, agents: named(global, 'global') }, config.lanes.api, role);
  }

  test.each([
    ['planner', ['planner'], ['planner'], 'lane planner'],
    ['planner', ['planner'], ['writer'], 'global planner'],
    ['planner', ['writer', 'critic'], [], 'global writer'],
    ['reviewer:security', ['critic'], ['writer'], 'global critic'],
    ['devCritic', ['critic'], ['critic'], 'lane critic'],
  ])('%s, with %j and %j in the lane, is the %s', (role, global, local, model) => {
    expect(agentOf(role, global, local).model).toBe(model);
  });

  test("a critic borrows the writer's program without its ceilings, and the last resort is Claude Code", () => {
    expect(agentOf('critic', ['writer'], [])).toEqual({ kind: 'codex', model: 'global writer' });
    expect(agentOf('writer', ['critic'], []).kind).toBe('claude');
  });
});
