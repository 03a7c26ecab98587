import { overriding } from '../adapters/fleet/overriding.ts';
import type { RepairRights } from '../adapters/git/clone-repair.ts';
import type { LoadedConfig } from '../config/load.ts';
import type { Forge } from '../core/forge.ts';
import type { Repositories } from '../core/repository.ts';
import type { Services } from '../work/context.ts';
import type { Assembly } from './assembly.ts';

/** The daemon's clones. Unlike a command that runs beside it, it replaces a damaged one. Loads on first use. */
export function daemonRepositories(
  { config, env }: LoadedConfig,
  forge: () => Forge,
  repair: RepairRights,
): Repositories {
  let loading: Promise<Repositories> | null = null;
  const load = async (): Promise<Repositories> =>
    (await import('../adapters/git/repositories.ts')).createRepositories({
      stateDir: config.stateDir,
      env,
      credentials: (url) => forge().gitCredentials(url),
      repair,
    });
  return { open: async (location, signal) => (await (loading ??= load())).open(location, signal) };
}

/** These services make the folders that they need, and so would bring back a state folder that was deleted. */
export function requiringStateDir(assembly: Assembly, requireStateDir: () => void): Assembly {
  const checked =
    <Args extends unknown[], Result>(write: (...args: Args) => Promise<Result>) =>
    async (...args: Args): Promise<Result> => {
      requireStateDir();
      return write(...args);
    };
  const { receipts, shell, agent, judge, keepPatch } = assembly.services;
  const services: Services = {
    ...assembly.services,
    receipts: { ...receipts, keep: checked(receipts.keep.bind(receipts)) },
    shell: { run: checked(shell.run.bind(shell)) },
    agent: (spec) => ({ run: checked((...args) => agent(spec).run(...args)) }),
    judge: checked(judge),
    keepPatch: checked(keepPatch),
  };
  const setup = assembly.setupOver(services);
  // The local tracker makes its folder even to read.
  const tracker = overriding(setup.tracker, {
    read: checked(setup.tracker.read.bind(setup.tracker)),
    async *search(withinMs) {
      requireStateDir();
      yield* setup.tracker.search(withinMs);
    },
  });
  return { ...assembly, services, setup: { ...setup, tracker } };
}
