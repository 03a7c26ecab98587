import { join } from 'node:path';
import * as z from 'zod';
import type { AgentSpec } from '../../config/agent.ts';
import { agentEnvironment } from '../process/environment.ts';
import type { Environment } from '../process/host.ts';
import { readSettings } from './settings-files.ts';

/** What is taken from the user's own settings, which `--restricted` ignores: the provider, never hooks, plugins or permissions. */
const ProviderSettings = z
  .object({
    env: z.record(z.string(), z.coerce.string()),
    model: z.string(),
    modelOverrides: z.record(z.string(), z.string()),
    apiKeyHelper: z.string(),
    awsAuthRefresh: z.string(),
    awsCredentialExport: z.string(),
  })
  .partial();

export function claudeSettingsIn({
  HOME = '/',
  CLAUDE_CONFIG_DIR,
}: Environment): z.infer<typeof ProviderSettings> {
  return (
    readSettings(ProviderSettings, join(CLAUDE_CONFIG_DIR ?? join(HOME, '.claude'), 'settings.json')) ?? {}
  );
}

/** What an agent gets of the daemon's environment. As in Claude Code itself, the variables in its settings come on top. */
export function inheritedBy(spec: AgentSpec, env: Environment): Environment {
  const settings = spec.kind === 'claude' ? claudeSettingsIn({ ...env, ...spec.env }).env : {};
  const { PATH: _path, HOME: _home, CLAUDE_CONFIG_DIR: _folder, ...own } = settings ?? {};
  return agentEnvironment({ ...env, ...own }, spec);
}
