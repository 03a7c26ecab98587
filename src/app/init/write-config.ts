import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { createForge } from '../../adapters/forges/create-forge.ts';
import { forgeGit } from '../../adapters/git/forge-git.ts';
import { createRepositories, requireRecentGit } from '../../adapters/git/repositories.ts';
import { isInside } from '../../adapters/process/paths.ts';
import { UsageError } from '../../basics/errors.ts';
import type { ForgeConfig } from '../../config/forge.ts';
import { literal } from '../../config/literal.ts';
import { environmentIn, loadConfig, type LoadedConfig } from '../../config/load.ts';
import type { Forge } from '../../ports/forge.ts';
import { createRedactor } from '../../redaction/redactor.ts';
import { createLog } from '../logger.ts';
import type { CommandRuntime, Runtime } from '../runtime.ts';
import { configText } from './config-text.ts';
import { egressFor } from './egress.ts';
import { chooseForge } from './forge.ts';
import type { Interview } from './interview.ts';
import { chooseCommands, laneName } from './lane.ts';
import { chooseAgent, chooseStateDir } from './machine.ts';
import type { InitOptions } from './options.ts';
import { locate, survey } from './repository.ts';
import { chooseTracker } from './tracker.ts';

export interface WrittenConfig {
  loaded: LoadedConfig;
  lane: string;
  base: string;
  commands: Record<string, string>;
  agent: string;
  notes: Interview['notes'];
}

/** Finds out what it can about the repository and this machine, and asks for the rest. */
export async function writeConfig(
  runtime: CommandRuntime,
  options: InitOptions,
  ask: Interview['ask'],
): Promise<WrittenConfig> {
  const { configFile, cwd, signal } = runtime;
  if (existsSync(configFile) && !options.force) {
    throw new UsageError(
      `${configFile} exists. Add --force to replace it, or name another file with --config.`,
    );
  }
  const dir = dirname(configFile);
  const env = await environmentIn(dir, runtime.env);
  // Whoever asks for a forge's issues has that forge.
  const implied = options.tracker === 'github' || options.tracker === 'gitea' ? options.tracker : undefined;
  const interview: Interview = {
    options: { ...options, forge: options.forge ?? implied },
    env,
    cwd,
    signal,
    ask,
    notes: [],
  };
  await requireRecentGit(env);
  const agent = chooseAgent(interview);
  const located = await locate(interview);
  const lane = laneName(interview, located);
  const forge = chooseForge(interview, located.url);
  const found = await survey(interview, located, gitCredentials(runtime, interview, forge.config));
  const commands = await chooseCommands(interview, found.commands);
  const tracker = await chooseTracker(interview, { ...forge, remoteUrl: located.url });
  const egress = egressFor(commands);
  if (egress)
    interview.notes.push(
      `In the sandbox, commands and agents reach only ${egress.allow.join(', ')}, and each agent its own model. To allow more hosts, add them to the lane's egress.allow.`,
    );
  if (egress && agent.kind === 'command')
    interview.notes.push("If your agent's program calls a model, list that host under agents.writer.hosts.");
  if (found.rules.commit)
    interview.notes.push(
      "The lane's rules for commit messages follow the repository's recent history. Check them.",
    );

  // A config inside its own checkout then also works in everyone else's.
  const repo =
    located.isCheckout && isInside(dir, located.location)
      ? relative(dir, located.location) || '.'
      : located.location;
  const forgeRepo = options.forgeRepo ? literal(options.forgeRepo) : undefined;
  const sections = {
    stateDir: await chooseStateDir(interview, lane, configFile),
    tracker,
    forge: forge.written,
    agents: { writer: agent },
    lanes: {
      [lane]: { repo: literal(repo), forgeRepo, base: literal(found.base), commands, egress, ...found.rules },
    },
  };
  await mkdir(dir, { recursive: true });
  const text = configText(sections, join(runtime.installation.root, 'lanes.schema.json'));
  await writeFile(configFile, text, { flag: options.force ? 'w' : 'wx' });

  const loaded = await loadConfig(configFile, runtime.env);
  return { loaded, lane, base: found.base, commands, agent: agent.kind, notes: interview.notes };
}

/** Lets the trial clone sign in as the daemon will. Asking a forge for credentials touches no state. */
function gitCredentials(
  runtime: Runtime,
  { env, signal, cwd }: Interview,
  config: ForgeConfig,
): Forge['gitCredentials'] {
  const git = forgeGit(createRepositories({ stateDir: cwd, env, credentials: async () => null }), signal);
  const deps = { stateDir: cwd, env, log: createLog(runtime, createRedactor([])), signal, git };
  return async (url) => (await createForge(config, deps)).gitCredentials(url);
}
