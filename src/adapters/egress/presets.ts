import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { endpointsIn, entriesIn } from '../../basics/hosts.ts';
import { unlessThrown } from '../../basics/unless-thrown.ts';
import { Preset } from '../../config/egress.ts';
import type { Environment } from '../process/host.ts';

interface Registry {
  hosts: string[];
  /** The variables, and the parts of the user's own files, that name another registry. */
  variables: RegExp;
  files: (home: string, env: Environment) => (string | undefined)[];
  settings: RegExp;
}

const REGISTRIES: Record<Preset, Registry> = {
  npm: {
    hosts: ['registry.npmjs.org', 'registry.yarnpkg.com', 'repo.yarnpkg.com'],
    variables: /^(npm_config_.*registry|YARN_.*REGISTRY.*|COREPACK_NPM_REGISTRY)$/i,
    files: (home, env) => [
      env.NPM_CONFIG_USERCONFIG ?? env.npm_config_userconfig ?? join(home, '.npmrc'),
      join(home, '.yarnrc'),
      join(home, '.yarnrc.yml'),
    ],
    settings: /^\s*"?(@\S+:)?(registry|npmRegistryServer)\b.*/gm,
  },
  pypi: {
    hosts: ['pypi.org', 'files.pythonhosted.org'],
    variables: /^(PIP|UV)_(\w+_)?INDEX(_URL)?$/,
    files: (home, env) => [
      env.PIP_CONFIG_FILE,
      '/etc/pip.conf',
      ...['.pip/pip.conf', '.config/pip/pip.conf', '.config/uv/uv.toml'].map((path) => join(home, path)),
    ],
    settings: /^\s*((extra[-_])?index[-_])?url\b.*(\r?\n[ \t]+"?http.*)*/gm,
  },
  go: {
    hosts: ['proxy.golang.org', 'sum.golang.org'],
    variables: /^GO(PROXY|SUMDB)$/,
    files: (home) => [join(home, '.config/go/env')],
    settings: /^GO(PROXY|SUMDB)=.*/gm,
  },
  cargo: {
    hosts: ['index.crates.io', 'static.crates.io'],
    variables: /^CARGO_REGISTRIES_\w+_INDEX$/,
    files: (home, env) => [join(env.CARGO_HOME ?? join(home, '.cargo'), 'config.toml')],
    settings: /^[^#\n]*\b(registry|index)\s*=.*/gm,
  },
  maven: {
    hosts: ['repo.maven.apache.org', 'repo1.maven.org'],
    variables: /^MVNW_REPOURL$/,
    files: (home) => [join(home, '.m2/settings.xml')],
    settings: /<url>[^<]*<\/url>/g,
  },
};

/** The same entries, with each preset as its public hosts and those that the user has set up. A repository's files have no say. */
export function withoutPresets(entries: string[], env: Environment): string[] {
  return entries.flatMap((entry) => {
    const { data: preset } = Preset.safeParse(entry);
    if (!preset) return entry;
    const { hosts, variables, files, settings } = REGISTRIES[preset];
    const inFiles = files(env.HOME ?? '/', env).flatMap((file) => {
      const text = unlessThrown(() => readFileSync(file ?? '', 'utf8')) ?? '';
      return text.replace(/<!--.*?-->/gs, '').match(settings) ?? [];
    });
    return [...hosts, ...inFiles.flatMap(entriesIn), ...endpointsIn(env, variables)];
  });
}
