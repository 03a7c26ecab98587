import * as z from 'zod';
import { parseJson } from '../../basics/json.ts';
import type { Stack } from './tree.ts';

const Entries = z.record(z.string(), z.unknown()).catch({});
const Manifest = z.object({
  packageManager: z.string().catch(''),
  scripts: Entries,
  dependencies: Entries,
  devDependencies: Entries,
  workspaces: z.unknown().optional(),
});

const LOCKFILES = {
  pnpm: ['pnpm-lock.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
};

export const nodeCommands: Stack = async (tree) => {
  const manifest = parseJson(Manifest, await tree.read('package.json'));
  if (!manifest) return {};
  const { packageManager, scripts, dependencies, devDependencies, workspaces } = manifest;
  const managers = Object.entries(LOCKFILES).map(([name, files]) => ({
    name,
    locked: files.some((file) => tree.has(file)),
  }));
  const { name, locked } = managers.find((one) => packageManager.startsWith(`${one.name}@`)) ??
    managers.find((one) => one.locked) ?? { name: 'npm', locked: false };

  const isModernYarn = name === 'yarn' && (tree.has('.yarnrc.yml') || /^yarn@(?!1\.)/.test(packageManager));
  const frozen =
    name === 'npm' ? 'npm ci' : `${name} install ${isModernYarn ? '--immutable' : '--frozen-lockfile'}`;
  const loose = name === 'npm' ? 'npm install --no-package-lock' : `${name} install`;
  const needsInstall =
    workspaces !== undefined || Object.keys({ ...dependencies, ...devDependencies }).length > 0;
  const script = (key: string): string | undefined => {
    const line = scripts[key];
    // `npm init` writes a test script that only fails.
    if (typeof line !== 'string' || line.trim() === '' || line.includes('no test specified'))
      return undefined;
    // `bun test` is Bun's own runner, not the script.
    return key === 'test' && name !== 'bun' ? `${name} test` : `${name} run ${key}`;
  };
  const testBuilds = /\b(run|pnpm|yarn) build(\s|$)/.test([scripts.pretest, scripts.test].join(' '));
  return {
    setup: locked ? frozen : needsInstall ? loose : undefined,
    build: testBuilds ? undefined : script('build'),
    lint: script('lint'),
    test: script('test') ?? (name === 'bun' ? 'bun test' : undefined),
  };
};
