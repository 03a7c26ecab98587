import { realpath } from 'node:fs/promises';
import { createRepositories, requireRecentGit } from '../../adapters/git/repositories.ts';
import { checking, pass, type Diagnosis } from '../../ports/diagnosis.ts';
import type { Forge } from '../../ports/forge.ts';
import { redactOwn } from '../../redaction/redact-all.ts';
import { trackerFor, type Configured } from '../configured.ts';
import { forgeFor, playbooksFor } from '../services.ts';
import { withTempDir } from '../temp-dir.ts';
import { checkAgents } from './agents.ts';
import { checkLane } from './lane.ts';
import { checkEgress, checkSandbox, checkSecrets, checkStateDir } from './machine.ts';

/** Runs every check, and reports their redacted results in the order in which to show them. */
export function examine(
  configured: Configured,
  options: { run: boolean },
  report: (lines: Diagnosis[]) => void,
): Promise<void> {
  return withTempDir('doctor', async (dir) => {
    for (const pending of await startChecks(configured, await realpath(dir), options))
      report((await pending).map((line) => redacted(line, configured.redact)));
  });
}

function redacted(line: Diagnosis, redact: (text: string) => string): Diagnosis {
  const told = { ...line, subject: redactOwn(line.subject, redact), detail: redact(line.detail) };
  return told.level === 'pass' ? told : { ...told, fix: redactOwn(told.fix, redact) };
}

/** Writes only to `trialDir`, except that a passing run clears the daemon's record of a failed base. */
async function startChecks(
  configured: Configured,
  trialDir: string,
  { run }: { run: boolean },
): Promise<Promise<Diagnosis[]>[]> {
  const { loaded, installation, log, signal } = configured;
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
  const tools = {
    loaded,
    host,
    repositories,
    forge,
    credentials,
    trialDir,
    signal,
    redact: configured.redact,
    run,
  };
  const { mail, store } = config;

  return [
    Promise.resolve([
      pass('Config', file),
      sandbox,
      ...checkEgress(config, host),
      ...checkSecrets(loaded, host),
    ]),
    checking('Git', 'Install git 2.38 or later.', async (subject) =>
      pass(subject, await requireRecentGit(env)),
    ),
    checkStateDir(config, host),
    ...(store.kind === 'postgres'
      ? [
          checking('Database', 'Check the store section.', async (subject) => {
            const { examineDatabase } = await import('../../adapters/fleet/diagnose.ts');
            return pass(subject, await examineDatabase(config, store));
          }),
        ]
      : []),
    checking('Prompts and rubrics', 'Fix that file, or remove the key that names it.', async (subject) => {
      await playbooksFor(loaded, installation);
      return pass(subject, 'All are valid.');
    }),
    checking('Tracker', 'Check the tracker section.', async () => (await trackerFor(configured)).diagnose()),
    ...Object.entries(config.lanes).map(([name, lane]) => checkLane(name, lane, tools)),
    checkAgents(config, tools),
    ...(mail ? [import('./mail.ts').then(({ checkMail }) => checkMail(mail.url))] : []),
  ];
}
