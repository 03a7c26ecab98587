import { existsSync } from 'node:fs';
import { access, constants, realpath, stat } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { agentPresence } from '../../adapters/agents/presence.ts';
import { checkoutAround } from '../../adapters/git/checkout.ts';
import type { Host } from '../../adapters/process/host.ts';
import { isPlainPath } from '../../adapters/process/paths.ts';
import { digest } from '../../basics/digest.ts';
import type { AgentSpec } from '../../config/agent.ts';
import type { LoadedConfig } from '../../config/load.ts';
import { agentFor } from '../../config/roles.ts';
import type { Config } from '../../config/schema.ts';
import { checking, failure, pass, warning, type Diagnosis } from '../../ports/diagnosis.ts';
import { SILENT_LOG, type Log } from '../../ports/log.ts';
import { hostFor } from '../host.ts';
import type { Installation } from '../runtime.ts';

export function checkStateDir({ stateDir }: Config, { sandbox }: Host): Promise<Diagnosis[]> {
  return checking('State folder', 'Set stateDir to a folder that this user can write.', async (subject) => {
    let nearest = stateDir;
    while (!existsSync(nearest)) nearest = dirname(nearest);
    if (!(await stat(nearest)).isDirectory()) throw new Error(`${nearest} is not a folder.`);
    await access(nearest, constants.W_OK);
    const real = join(await realpath(nearest), relative(nearest, stateDir));
    const warnings = [
      checkoutAround(stateDir) &&
        warning(
          subject,
          `${stateDir} is inside a checkout, whose settings a worktree's tools may pick up.`,
          'Set stateDir to a folder outside any checkout.',
        ),
      sandbox === null &&
        !isPlainPath(real) &&
        warning(
          subject,
          `With no sandbox, commands see the path ${real}. Some test suites fail under a dot folder, or a name with a space.`,
          'Set stateDir to a plain path, such as ~/lanekeeper-state, and move the folder there.',
        ),
    ].flatMap((line) => line || []);
    return warnings.length > 0 ? warnings : pass(subject, stateDir);
  });
}

/** The daemon's own host, except that it keeps its records in `trialDir`. */
export async function checkSandbox(
  loaded: LoadedConfig,
  installation: Installation,
  trialDir: string,
): Promise<{ host: Host; line: Diagnosis }> {
  const { config } = loaded;
  let why = '';
  const log: Log = { ...SILENT_LOG, warn: (fields) => (why = String(fields.why)) };
  const sandbox = config.sandbox === 'off' ? 'off' : 'auto';
  const found = await hostFor({ ...loaded, config: { ...config, sandbox } }, installation, log);
  const host = { ...found, processDir: join(trialDir, 'processes'), scratchDir: join(trialDir, 'scratch') };

  const exposed = 'Agents and lane commands can read and write all that this user can.';
  if (host.sandbox) return { host, line: pass('Sandbox', `${host.sandbox.bwrap} works.`) };
  if (config.sandbox === 'required')
    return { host, line: failure('Sandbox', 'It is required, and there is none.', why) };
  if (config.sandbox === 'auto') return { host, line: warning('Sandbox', `There is none. ${exposed}`, why) };
  return { host, line: warning('Sandbox', `It is off. ${exposed}`, 'Set sandbox to auto or required.') };
}

/** One line for each program, with the roles that it plays. */
export async function checkAgents(config: Config, host: Host, signal: AbortSignal): Promise<Diagnosis[]> {
  const programs = new Map<string, { spec: AgentSpec; roles: Set<string> }>();
  const add = (spec: AgentSpec, role: string): void => {
    const id = digest([spec.kind, spec.command, spec.env]);
    programs.set(id, { spec, roles: (programs.get(id)?.roles ?? new Set<string>()).add(role) });
  };
  for (const lane of Object.values(config.lanes)) {
    for (const role of [
      'planner',
      'writer',
      'critic',
      ...Object.keys({ ...config.agents, ...lane.agents }),
    ]) {
      const agent = agentFor(config, lane, role);
      add(agent, role);
      if (agent.fallback) add(agent.fallback, `fallback for ${role}`);
    }
  }
  const lines = [...programs.values()].map(({ spec, roles }) =>
    checking(`Agent (${[...roles].join(', ')})`, 'Check that it runs by hand.', async (subject) => ({
      ...(await agentPresence(spec, host, signal)),
      subject,
    })),
  );
  return (await Promise.all(lines)).flat();
}
