import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { AgentSpec } from './agent.ts';
import type { Config } from './schema.ts';

/** Git's own rule for a URL or `host:path`: a colon before any slash. */
const REMOTE = /^[^/]+:/;

/** Commands run in worktrees, so every path that starts at the config's folder is made absolute. */
export function withAbsolutePaths(parsed: Config, dir: string, home: string): Config {
  const absolute = (path: string): string =>
    resolve(
      dir,
      path.replace(/^~(?=\/|$)/, () => home),
    );

  function anchorCommand(agent: AgentSpec | undefined): void {
    if (!agent?.command) return;
    agent.command = agent.command.map((word, index) => {
      const isPath = index === 0 ? word.includes('/') : /^(?:\.\.?|~)\//.test(word) || isFile(absolute(word));
      return isPath ? absolute(word) : word;
    });
  }

  const config = structuredClone(parsed);
  const lanes = Object.values(config.lanes);
  config.stateDir = absolute(config.stateDir);
  if (config.doors.folder !== undefined) config.doors.folder = absolute(config.doors.folder);
  config.sandboxPaths.readable = config.sandboxPaths.readable.map(absolute);
  config.sandboxPaths.writable = config.sandboxPaths.writable.map(absolute);
  if ('privateKeyFile' in config.forge && typeof config.forge.privateKeyFile === 'string') {
    config.forge.privateKeyFile = absolute(config.forge.privateKeyFile);
  }
  for (const lane of lanes) {
    if (!REMOTE.test(lane.repo)) lane.repo = absolute(lane.repo);
  }
  for (const section of [config, ...lanes]) {
    if (section.prompts !== undefined) section.prompts = absolute(section.prompts);
    if (section.rubric !== undefined) section.rubric = absolute(section.rubric);
    for (const agent of Object.values(section.agents)) {
      anchorCommand(agent);
      anchorCommand(agent.fallback);
    }
  }
  return config;
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    // An argument can be any text, such as a script that is too long to be a file name.
    return false;
  }
}
