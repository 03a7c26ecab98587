import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sourceCopy } from '../support/source-copy.ts';

const linesOf = (output, pattern) => Array.from(output.matchAll(pattern), ([, found]) => found);

test('the compiler holds each step to the parts of the run that its type names', () => {
  const ALL =
    "'planning' | 'decisions' | 'build' | 'review' | 'release' | 'history' | 'flowState' | 'carried'";
  const step = (parts, result) =>
    `Step<${parts}> = { run: async ({ run }) => ({ kind: 'passed', ${result} }) }`;
  const allowed = {
    'its own part': step("'build'", 'changes: { build: { needsWriter: true } }'),
    'voiding an approval': step("'decisions'", 'changes: { decisions: { approval: null } }'),
    'dropping passes': step("'review'", 'changes: { review: { passes: {} } }'),
    "a helper's narrower result": `Step<${ALL}> = { run: builds }`,
    "a gate's pass":
      "GateStep = { run: async () => ({ kind: 'passed', changes: { review: { passes: { a: 'b' } } } }) }",
  };
  const refused = {
    'any part, by default': step('never', 'changes: { build: { needsWriter: true } }'),
    'another part': step("'build'", 'changes: { release: { landing: null } }'),
    'another part, by a spread': step(
      "'build'",
      'changes: { ...{ build: run.build, release: run.release } }',
    ),
    'another part, by a helper': "Step<'release'> = { run: builds }",
    'its position': step(ALL, "changes: { position: { stage: 'land' } }"),
    'its counters': step(ALL, 'changes: { budget: { counters: {} } }'),
    'an approval': step(ALL, "changes: { decisions: { approval: { id: '1', via: 'move' } } }"),
    'an answer': step(ALL, 'changes: { decisions: { request: run.decisions.request } }'),
    'an override': step(ALL, 'changes: { decisions: { overrides: run.decisions.overrides } }'),
    'a pass': step(ALL, "changes: { review: { passes: { critic: 'x' } } }"),
    'a pass, as if carried': step(ALL, 'changes: { carried: { ...run.review, overrides: [] } }'),
    'a verdict': step(ALL, "verdict: { result: 'passed', reason: '' }"),
    'a write to the store':
      "Step = { run: async ({ store }) => store.commit({ runId: '', epoch: 0 }, {}).then(builds) }",
    "a gate's approval":
      "GateStep = { run: async () => ({ kind: 'passed', changes: { decisions: { approval: { id: '1', via: 'move' } } } }) }",
  };
  const project = sourceCopy();
  const cases = Object.entries({ ...allowed, ...refused });
  const head = `import type { StepResult } from '../run/step-result.ts';
    import type { GateStep, Step } from './support/context.ts';
    declare const builds: () => Promise<StepResult<'build'>>;`;
  for (const [index, [, source]] of cases.entries())
    project.write(`src/steps/case-${index}.ts`, `${head}\nexport const step: ${source};`);

  const { output } = project.node('node_modules/typescript/bin/tsc', '--pretty', 'false');

  const failing = new Set(linesOf(output, /^(\S+)\(\d+,\d+\): error/gm));
  const names = [...failing].map((file) => cases[/case-(\d+)/.exec(file)?.[1]]?.[0] ?? file);
  expect(new Set(names)).toEqual(new Set(Object.keys(refused)));
});

test('the linter holds every folder to its layer and its size', () => {
  const breaches = {
    'run/up.ts': "import '../ports/store.ts';",
    'run/impure.ts': "import 'node:fs';",
    'engine/stage.ts': "import '../flows/common.ts';",
    'gates/lazy.ts': "await import('../steps/support/context.ts');",
    'gates/guards/typed.ts': "export type A = import('../../adapters/process/host.ts').Host;",
    'steps/other.ts': "import './land.ts';",
    'flows/staged/factory.ts': "export * from '../factory/state.ts';",
    'adapters/gate.ts': "import type {} from '../gates/gate.ts';",
    'app/print.ts': "import '../cli/terminal.ts';",
    'web/print.ts': "import '../cli/terminal.ts';",
    'cli/store.ts': "import '../adapters/open-store.ts';",
    'cli/process.ts': "import 'execa';",
    'unlisted/one.ts': 'export const one = 1;',
    ...Object.fromEntries(
      Array.from({ length: 26 }, (_, index) => [`web/many/${index}.ts`, 'export const one = 1;']),
    ),
  };
  const project = sourceCopy();
  for (const [path, source] of Object.entries(breaches)) project.write(`src/${path}`, `${source}\n`);

  const { output } = project.node('node_modules/oxlint/bin/oxlint', '--format', 'unix', 'src');

  expect(new Set(linesOf(output, /^src\/(\S+?):.*\/layers\(/gm))).toEqual(new Set(Object.keys(breaches)));
});

test.each(['docs/contributing/architecture.md', 'CONTRIBUTING.md'])(
  'every file that %s names is there',
  (page) => {
    const named = linesOf(readFileSync(page, 'utf8'), /`([\w-]+\/[\w/.-]+\.(?:ts|mjs))`/g);
    expect(named.length).toBeGreaterThan(5);
    expect(named.filter((path) => !existsSync(`src/${path}`) && !existsSync(path))).toEqual([]);
  },
);
