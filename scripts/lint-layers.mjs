// oxlint rules that hold src/ to the layout in docs/contributing/architecture.md.
import { readdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

/** What each folder may import beside itself. It may also import whatever those may, except where `NEVER` says not. */
const USES = {
  browser: [],
  basics: [],
  run: ['basics'],
  ports: ['run'],
  config: ['run'],
  redaction: ['ports'],
  syntax: ['ports'],
  engine: ['redaction'],
  adapters: ['config', 'ports'],
  tickets: ['config', 'redaction'],
  agents: ['config', 'redaction'],
  branches: ['config', 'redaction'],
  conversation: ['ports'],
  knowledge: ['agents'],
  gates: ['knowledge', 'branches', 'syntax'],
  reports: ['gates'],
  learning: ['gates'],
  evaluation: ['gates', 'tickets'],
  steps: ['reports', 'tickets', 'conversation'],
  flows: ['steps', 'engine'],
  app: ['flows', 'adapters', 'learning', 'evaluation'],
  web: ['app'],
  cli: ['web'],
  bin: ['cli'],
};

const NEVER = { web: ['adapters'], cli: ['adapters', 'engine', 'flows', 'steps'] };

/** Packages that a folder may not import: `run` is pure, and `cli` only parses and prints. */
const BANNED = {
  run: /^(?!zod$)/,
  ports: /^(?!zod$)/,
  cli: /^(better-sqlite3|execa|simple-git|node:child_process)$/,
};

/** The demo's scripted model plays each flow's roles. */
const KNOW_FLOWS = ['flows/catalogue.ts', 'app/demo/model.ts'];
const STEP = /^(steps|flows\/\w+\/steps)\/[^/]+$/;
const MOST_LOOSE_FILES = 25;

const below = (folder) => (USES[folder] ?? []).flatMap((used) => [used, ...below(used)]);
const inSource = (path) => /^.*\/src\/(.*)$/.exec(path)?.[1];

function objectionTo(from, specifier, target) {
  const [folder, sub] = from.split('/');
  if (!specifier.startsWith('.'))
    return BANNED[folder]?.test(specifier) && `${folder}/ may not import ${specifier}.`;
  if (target === undefined) return false;
  const [other, otherSub] = target.split('/');
  if (STEP.test(target) && !from.endsWith('/catalogue.ts')) return 'Only a catalogue imports a step.';
  if (other === 'flows' && target.split('/').length > 2 && otherSub !== sub && !KNOW_FLOWS.includes(from))
    return `Only flows/catalogue.ts imports from flows/${otherSub}/.`;
  const isAllowed = other === folder || (below(folder).includes(other) && !NEVER[folder]?.includes(other));
  return !isAllowed && `${folder}/ may not import from ${other}/.`;
}

const imports = {
  create(context) {
    const from = inSource(context.filename);
    const check = (node) => {
      const specifier = node.source?.value;
      if (typeof specifier !== 'string') return;
      const message = objectionTo(from, specifier, inSource(resolve(dirname(context.filename), specifier)));
      if (message) context.report({ node, message });
      if (specifier === 'zod' && node.importKind !== 'type' && node.specifiers?.[0]?.imported?.name === 'z')
        context.report({ node, message: 'Write `import * as z`: the bundle has only that form whole.' });
    };
    const kinds = [
      'ImportDeclaration',
      'ImportExpression',
      'TSImportType',
      'ExportNamedDeclaration',
      'ExportAllDeclaration',
    ];
    return Object.fromEntries(kinds.map((kind) => [kind, check]));
  },
};

const folders = {
  create: (context) => ({
    Program(node) {
      const [folder] = inSource(context.filename).split('/');
      if (!Object.hasOwn(USES, folder))
        context.report({ node, message: `Give ${folder} a row in scripts/lint-layers.mjs.` });
      const files = readdirSync(dirname(context.filename)).filter((name) => name.endsWith('.ts'));
      if (files.length > MOST_LOOSE_FILES)
        context.report({ node, message: `This folder has over ${MOST_LOOSE_FILES} loose files. Split it.` });
    },
  }),
};

export default { meta: { name: 'layers' }, rules: { imports, folders } };
