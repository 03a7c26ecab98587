import { join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import * as z from 'zod';
import { entriesIn } from '../../basics/hosts.ts';
import { unlessThrown } from '../../basics/unless-thrown.ts';
import { readCodex } from './codex-stream.ts';
import type { Call, Driver } from './driver.ts';
import { readIfPresent, writePrivate } from './settings-files.ts';
import { modelFlag } from './options.ts';
import { OPENAI } from './provider-hosts.ts';

/** What is taken from the user's own config: where the model is, never its MCP servers, hooks or trusted folders. */
const ModelSettings = z
  .object({
    model: z.string(),
    model_reasoning_effort: z.string(),
    model_provider: z.string(),
    model_providers: z.record(z.string(), z.unknown()),
    openai_base_url: z.string(),
    chatgpt_base_url: z.string(),
  })
  .partial();

/** Each reaches beyond the worktree, or goes on for ever. */
const FEATURES_OFF = [
  'apps',
  'plugins',
  'goals',
  'browser_use',
  'computer_use',
  'image_generation',
  'unbounded_connection_retries',
];

export const driver: Driver = {
  invoke(call) {
    const { env, request, scratch } = call;
    const usualHome = env.CODEX_HOME ?? join(env.HOME ?? '/', '.codex');
    const home = join(scratch, 'codex');
    const login = { original: join(usualHome, 'auth.json'), copy: join(home, 'auth.json') };
    const key =
      env.CODEX_API_KEY ?? (readIfPresent(login.original) === undefined ? env.OPENAI_API_KEY : undefined);
    const usualConfig = join(usualHome, 'config.toml');
    // The parser's own message would quote the file, which may hold a key.
    const own = unlessThrown(() => ModelSettings.parse(parse(readIfPresent(usualConfig) ?? '')));
    if (own === undefined)
      return { kind: 'unavailable', reason: `${usualConfig} is not valid. Run codex to see why.` };
    writePrivate(
      join(home, 'config.toml'),
      stringify({ ...own, ...endpoint(call, own), ...unattended(call) }),
    );

    const ownSandbox = request.access === 'write' ? 'workspace-write' : 'read-only';
    return {
      args: [
        ['exec', '--json', '--ephemeral', '--skip-git-repo-check', '--ignore-rules'],
        // Its own sandbox cannot start inside ours, which already holds it to the same access.
        ['--sandbox', call.sandboxed ? 'danger-full-access' : ownSandbox],
        // Lets our hook run. It does not enable the repository's.
        request.access === 'write' ? ['--dangerously-bypass-hook-trust'] : [],
        modelFlag(call.spec),
        // With a space, the flag would take the dash that follows for one more image.
        call.attached?.images.map(({ path }) => `--image=${path}`) ?? [],
        '-',
      ].flat(),
      env: { CODEX_HOME: home, ...(key !== undefined && { CODEX_API_KEY: key }) },
      logins: [login],
      hosts: [
        ...OPENAI,
        ...entriesIn(
          JSON.stringify([
            own.openai_base_url,
            own.chatgpt_base_url,
            own.model_providers?.[own.model_provider ?? ''],
            env.OPENAI_BASE_URL,
          ]),
        ),
      ],
    };
  },
  read: readCodex,
};

/** Codex does not read OPENAI_BASE_URL itself. */
function endpoint({ env }: Call, own: z.infer<typeof ModelSettings>): object {
  const url = env.OPENAI_BASE_URL;
  if (!url || (own.model_provider ?? 'openai') !== 'openai') return {};
  const provider = {
    name: 'OPENAI_BASE_URL',
    base_url: url,
    wire_api: 'responses',
    requires_openai_auth: true,
  };
  return { model_provider: 'lanekeeper', model_providers: { lanekeeper: provider } };
}

function unattended({ request, hook, place }: Call): object {
  return {
    approval_policy: 'never',
    check_for_update_on_startup: false,
    web_search: 'disabled',
    // A login shell would replace the PATH that finds the lane's tools.
    allow_login_shell: false,
    agents: { enabled: false },
    analytics: { enabled: false },
    features: Object.fromEntries(FEATURES_OFF.map((name) => [name, false])),
    tools: { experimental_request_user_input: { enabled: false } },
    shell_environment_policy: { inherit: 'all', exclude: ['CODEX_API_KEY', 'OPENAI_*', 'AZURE_OPENAI_*'] },
    sandbox_workspace_write: { network_access: true },
    projects: { [place]: { trust_level: 'untrusted' } },
    ...(request.access === 'write' && {
      hooks: { PreToolUse: [{ matcher: 'Bash|apply_patch', hooks: [{ type: 'command', command: hook }] }] },
    }),
  };
}
