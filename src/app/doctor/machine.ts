import { existsSync } from 'node:fs';
import { access, constants, realpath, stat } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { checkoutAround } from '../../adapters/git/checkout.ts';
import type { Host } from '../../adapters/process/host.ts';
import { isInside, isPlainPath } from '../../adapters/process/paths.ts';
import { allowListOf, hasAllowList } from '../../config/egress.ts';
import type { LoadedConfig } from '../../config/load.ts';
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
  const log: Log = { ...SILENT_LOG, warn: (fields) => (why ||= String(fields.why)) };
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

/** No line where no lane has an allow-list. */
export function checkEgress(config: Config, { sandbox }: Host): Diagnosis[] {
  if (!hasAllowList(config)) return [];
  const lists = Object.entries(config.lanes).map(([name, lane]) => {
    const allow = allowListOf(config, lane);
    return `${name}: ${allow ? allow.join(', ') || 'no host' : 'the whole network'}`;
  });
  return [
    sandbox
      ? pass('Allow-list', lists.join('; '))
      : warning(
          'Allow-list',
          'egress.allow is not enforced without the sandbox, so the whole network is open.',
          'Turn the sandbox on, and set `sandbox: required`.',
        ),
  ];
}

/** A folder that can be written is shown as it is, so a file that is saved anew there is seen at once. */
export function checkSecrets({ file, config }: LoadedConfig, { sandbox }: Host): Diagnosis[] {
  const open = sandbox && config.sandboxPaths.writable.find((folder) => isInside(file, folder));
  const detail = `${open} is writable and holds the config. An agent can read the config or .env if you save it during a call.`;
  return open ? [warning('Sandbox paths', detail, 'List a narrower folder in sandboxPaths.writable.')] : [];
}
