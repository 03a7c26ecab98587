import { createRepositories, requireRecentGit } from '../../adapters/git/repositories.ts';
import { createTracker } from '../../adapters/trackers/create-tracker.ts';
import type { Terminal } from '../../cli/terminal.ts';
import type { LoadedConfig } from '../../config/load.ts';
import type { Diagnosis } from '../../ports/diagnosis.ts';
import type { Forge } from '../../ports/forge.ts';
import type { Log } from '../../ports/log.ts';
import { forgeFor, playbooksFor } from '../services.ts';
import { checking, pass } from './check.ts';
import { checkLane } from './lane.ts';
import { checkAgents, checkSandbox, checkStateDir } from './machine.ts';

/** Starts every check, and gives their results in the order in which to show them. Only `trialDir` is written to. */
export async function examine(
  { installation, signal }: Terminal,
  loaded: LoadedConfig,
  log: Log,
  trialDir: string,
): Promise<Promise<Diagnosis[]>[]> {
  const { config, env, file } = loaded;
  const { host, line: sandbox } = await checkSandbox(loaded, installation, trialDir);
  let opening: Promise<Forge> | undefined;
  const forge = (): Promise<Forge> => (opening ??= forgeFor(loaded, { log, signal, repositories }));
  // A forge that cannot sign in has a line of its own.
  const credentials: Forge['gitCredentials'] = (url) =>
    forge()
      .then((one) => one.gitCredentials(url))
      .catch(() => null);
  const repositories = createRepositories({ stateDir: trialDir, env, credentials });
  const surgery = { loaded, host, repositories, forge, credentials, trialDir, signal };
  const { mail, store } = config;

  return [
    Promise.resolve([pass('Config', file), sandbox]),
    checking('Git', 'Install git 2.38 or later.', async (subject) =>
      pass(subject, await requireRecentGit(env)),
    ),
    checkStateDir(config),
    ...(store.kind === 'postgres'
      ? [
          checking('Database', 'Check the store section.', async (subject) => {
            const { examineDatabase } = await import('../../adapters/fleet/diagnose.ts');
            return pass(subject, await examineDatabase(config, store));
          }),
        ]
      : []),
    checking('Prompts and rubrics', 'Mend that file, or remove the key that names it.', async (subject) => {
      await playbooksFor(loaded, installation);
      return pass(subject, 'All are valid.');
    }),
    checking('Tracker', 'Check the tracker section.', async () =>
      (await createTracker(config.tracker, { stateDir: config.stateDir, log, signal })).diagnose(),
    ),
    ...Object.entries(config.lanes).map(([name, lane]) => checkLane(name, lane, surgery)),
    checkAgents(config, host, signal),
    ...(mail ? [import('./mail.ts').then(({ checkMail }) => checkMail(mail.url))] : []),
  ];
}
