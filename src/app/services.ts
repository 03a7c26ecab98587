import { dirname, join } from 'node:path';
import { createForge } from '../adapters/forges/create-forge.ts';
import type { RepairRights } from '../adapters/git/clone-repair.ts';
import { forgeGit } from '../adapters/git/forge-git.ts';
import type { Host } from '../adapters/process/host.ts';
import { fileBaseResults } from '../adapters/store/file-base-results.ts';
import { fileReceipts } from '../adapters/store/file-receipts.ts';
import { systemClock } from '../adapters/system-clock.ts';
import { AgentOutages } from '../agents/agent-outages.ts';
import { loadPlaybook, type Playbook } from '../agents/prompts/playbook.ts';
import type { Protection } from '../basics/protection.ts';
import { writeWhole } from '../basics/write-whole.ts';
import type { LoadedConfig } from '../config/load.ts';
import type { Lane } from '../config/schema.ts';
import type { LocalServices } from '../gates/tools.ts';
import { learnedDirOf } from '../knowledge/learned/folder.ts';
import type { Forge } from '../ports/forge.ts';
import type { Log } from '../ports/log.ts';
import type { Repositories } from '../ports/repository.ts';
import type { Shell } from '../ports/shell.ts';
import type { Store } from '../ports/store.ts';
import type { ReadSources } from '../ports/syntax.ts';
import { createRedactor } from '../redaction/redactor.ts';
import type { Services } from '../steps/support/context.ts';
import type { Installation } from './runtime.ts';

/** What outlives a change of config. */
export interface LastingServices {
  installation: Installation;
  store: Store;
  repositories: Repositories;
  log: Log;
  signal: AbortSignal;
}

/**
 * Loads git support on first use. `forge` is asked for only when git needs its credentials. Only the daemon gives
 * `repair`: a command that runs beside it must not replace a damaged clone.
 */
export function lazyRepositories(
  { config, env }: LoadedConfig,
  forge: () => Forge | null,
  repair?: RepairRights,
): Repositories {
  let loading: Promise<Repositories> | null = null;
  const load = async (): Promise<Repositories> => {
    const { createRepositories } = await import('../adapters/git/repositories.ts');
    return createRepositories({
      stateDir: config.stateDir,
      env,
      credentials: async (url) => (await forge()?.gitCredentials(url)) ?? null,
      repair,
    });
  };
  return { open: async (...where) => (await (loading ??= load())).open(...where) };
}

export function forgeFor(
  { config, env }: LoadedConfig,
  { log, signal, repositories }: Omit<LastingServices, 'store' | 'installation'>,
): Promise<Forge> {
  return createForge(config.forge, {
    stateDir: config.stateDir,
    env,
    log,
    signal,
    git: forgeGit(repositories, signal),
  });
}

export async function playbooksFor(
  { config }: LoadedConfig,
  { root }: Installation,
): Promise<(lane: string) => Playbook> {
  const load = (lane: Partial<Lane>): Promise<Playbook> =>
    loadPlaybook({
      packaged: root,
      promptDirs: [lane.prompts, config.prompts].filter((dir) => dir !== undefined),
      rubric: lane.rubric ?? config.rubric ?? null,
    });
  const shared = await load({});
  const own = new Map<string, Playbook>();
  for (const [name, lane] of Object.entries(config.lanes)) {
    if (lane.prompts !== undefined || lane.rubric !== undefined) own.set(name, await load(lane));
  }
  return (lane) => own.get(lane) ?? shared;
}

/** Chooses the implementation of everything that steps use. */
export async function servicesFor(
  loaded: LoadedConfig,
  lasting: LastingServices,
  { host, ...remote }: Pick<Services, 'tracker' | 'forge'> & { host: Host },
): Promise<Services> {
  const { stateDir } = loaded.config;
  return {
    ...(await localServicesFor(loaded, lasting, host)),
    ...remote,
    repositories: lasting.repositories,
    store: lasting.store,
    receipts: fileReceipts(stateDir),
    async keepPatch({ name, text }) {
      const path = join('patches', name.replace(/[^\w.-]/g, '-'));
      await writeWhole(join(stateDir, path), text);
      return path;
    },
  };
}

/** What starts processes loads on first use. */
export async function localServicesFor(
  loaded: LoadedConfig,
  { installation, log, signal }: Omit<LastingServices, 'store' | 'repositories'>,
  host: Host,
): Promise<LocalServices> {
  const { config, secrets } = loaded;
  const protections = new Map<Lane, Protection>();
  let parser: ReadSources | undefined;
  const shell = async (): Promise<Shell> => (await import('../adapters/process/shell.ts')).createShell(host);
  return {
    config,
    log,
    secrets,
    learnedDir: learnedDirOf(loaded.file),
    redact: createRedactor(secrets),
    clock: systemClock,
    outages: new AgentOutages(),
    playbookOf: await playbooksFor(loaded, installation),
    async protectionOf(lane) {
      const protection =
        protections.get(lane) ?? (await (await import('./protection.ts')).protectionOf(loaded, lane, signal));
      protections.set(lane, protection);
      return protection;
    },
    shell: {
      placeOf: async (worktree) => (await shell()).placeOf(worktree),
      run: async (request, ended) => (await shell()).run(request, ended),
    },
    bases: fileBaseResults(config.stateDir),
    async readSources(files) {
      parser ??= (await import('../adapters/syntax-process.ts')).syntaxProcess(
        host,
        join(dirname(installation.criticEntry), 'syntax.js'),
        signal,
      );
      return parser(files);
    },
    agent: (spec) => ({
      run: async (request, ended, onOutput) =>
        (await import('../adapters/agents/create-agent.ts'))
          .createAgent(spec, host)
          .run(request, ended, onOutput),
    }),
    judge: async (job, ended, onOutput) =>
      (await import('../adapters/critic-process.ts')).runCritic(
        host,
        installation.criticEntry,
        job,
        ended,
        onOutput,
      ),
  };
}
