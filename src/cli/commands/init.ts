import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { createForge } from '../../adapters/forges/create-forge.ts';
import { forgeGit } from '../../adapters/git/forge-git.ts';
import { createRepositories, requireRecentGit } from '../../adapters/git/repositories.ts';
import { isInside } from '../../adapters/process/paths.ts';
import { createLog } from '../../app/logger.ts';
import { UsageError } from '../../basics/errors.ts';
import type { ForgeConfig } from '../../config/forge.ts';
import { literal } from '../../config/literal.ts';
import { loadConfig } from '../../config/load.ts';
import type { Forge } from '../../ports/forge.ts';
import { redactOwn } from '../../redaction/redact-all.ts';
import { createRedactor } from '../../redaction/redactor.ts';
import { configText } from '../init/config-text.ts';
import { chooseForge } from '../init/forge.ts';
import { startInterview, type Interview } from '../init/interview.ts';
import { chooseCommands, laneName } from '../init/lane.ts';
import { chooseAgent, chooseStateDir } from '../init/machine.ts';
import { nextSteps } from '../init/next-steps.ts';
import type { InitOptions } from '../init/options.ts';
import { locate, survey } from '../init/repository.ts';
import { chooseTracker } from '../init/tracker.ts';
import { columns, EXIT, printable, type Terminal } from '../terminal.ts';

export async function init(terminal: Terminal, configFile: string, options: InitOptions): Promise<number> {
  if (existsSync(configFile) && !options.force) {
    throw new UsageError(
      `${configFile} exists. Add --force to replace it, or name another file with --config.`,
    );
  }
  const dir = dirname(configFile);
  const interview = await startInterview(terminal, dir, options);
  await requireRecentGit(interview.env);
  const agent = chooseAgent(interview);
  const located = await locate(interview);
  const lane = laneName(interview, located);
  const forge = chooseForge(interview, located.url);
  const found = await survey(interview, located, gitCredentials(terminal, interview, forge.config));
  const commands = await chooseCommands(interview, found.commands);
  const tracker = await chooseTracker(interview);

  // A config inside its own checkout then also works in everyone else's.
  const repo =
    located.isCheckout && isInside(dir, located.location)
      ? relative(dir, located.location) || '.'
      : located.location;
  const forgeRepo = options.forgeRepo ? literal(options.forgeRepo) : undefined;
  const sections = {
    stateDir: chooseStateDir(interview, lane, configFile),
    tracker,
    forge: forge.written,
    agents: { writer: agent },
    lanes: { [lane]: { repo: literal(repo), forgeRepo, base: literal(found.base), commands } },
  };
  await mkdir(dir, { recursive: true });
  const text = configText(sections, join(terminal.installation.root, 'lanes.schema.json'));
  await writeFile(configFile, text, { flag: options.force ? 'w' : 'wx' });

  const { config, secrets } = await loadConfig(configFile, terminal.env);
  const facts = {
    lane,
    base: found.base,
    ...commands,
    tracker: config.tracker.kind,
    forge: config.forge.kind,
    agent: agent.kind,
  };
  const report = [
    `Wrote ${configFile}\n`,
    columns(Object.entries(facts).map(([name, value]) => [`  ${name}`, value])),
    ...interview.notes.map((note) => `${note}\n`),
    nextSteps(terminal, configFile, config, lane),
  ];
  terminal.stdout.write(printable(redactOwn(report.join('\n'), createRedactor(secrets))));
  return EXIT.ok;
}

/** Lets the trial clone sign in as the daemon will. Asking a forge for credentials touches no state. */
function gitCredentials(
  terminal: Terminal,
  { env, signal, cwd }: Interview,
  config: ForgeConfig,
): Forge['gitCredentials'] {
  const git = forgeGit(createRepositories({ stateDir: cwd, env, credentials: async () => null }), signal);
  const deps = { stateDir: cwd, log: createLog(terminal, createRedactor([])), signal, git };
  return async (url) => (await createForge(config, deps)).gitCredentials(url);
}
