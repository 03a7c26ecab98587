import { UsageError } from '../../basics/errors.ts';
import { ForgeConfig } from '../../config/forge.ts';
import { literal } from '../../config/literal.ts';
import { missing, reference, variableAmong, type Interview } from './interview.ts';
import type { InitOptions } from './options.ts';

type Hosted = Exclude<NonNullable<InitOptions['forge']>, 'local'>;

const FORGES: readonly { kind: Hosted; host: RegExp; cloud?: string; tokens: string[] }[] = [
  {
    kind: 'github',
    host: /(^|[.-])github[.-]|\.ghe\.com$/,
    cloud: 'github.com',
    tokens: ['GITHUB_TOKEN', 'GH_TOKEN'],
  },
  { kind: 'gitlab', host: /(^|[.-])gitlab[.-]/, cloud: 'gitlab.com', tokens: ['GITLAB_TOKEN'] },
  { kind: 'gitea', host: /(^|[.-])gitea[.-]|^codeberg\.org$/, tokens: ['GITEA_TOKEN'] },
  { kind: 'bitbucket', host: /(^|\.)bitbucket\.org$/, cloud: 'bitbucket.org', tokens: ['BITBUCKET_TOKEN'] },
];

const LOCAL = { written: { kind: 'local' }, config: { kind: 'local' } } as const;

/** The section as it is written, and as it will load. */
export function chooseForge(
  interview: Interview,
  remoteUrl: string,
): { written: Record<string, string>; config: ForgeConfig } {
  const { options, env, notes } = interview;
  if (options.forge === 'local') return LOCAL;
  const site = siteOf(remoteUrl);
  const hostname = (siteOf(options.forgeUrl ?? '') ?? site)?.hostname ?? '';
  const forge = FORGES.find(({ kind, host }) =>
    options.forge ? kind === options.forge : host.test(hostname),
  );
  if (!forge) {
    if (options.forgeUrl) missing('The kind of forge cannot be detected from its address.', '--forge KIND');
    notes.push(
      'The remote is on no forge that init knows, so the local forge is used: pull requests are files in the state folder. --forge names another.',
    );
    return LOCAL;
  }

  const { kind, cloud, tokens } = forge;
  const token = variableAmong(interview, tokens);
  if (token === undefined) {
    const fix = `Set ${tokens[0]} in the environment or in a .env beside the config`;
    if (options.forge ?? options.forgeUrl)
      throw new UsageError(
        `There is no token for ${kind}. ${fix}, or use ${options.tracker === kind ? '--tracker' : '--forge'} local.`,
      );
    notes.push(
      `There is no token for ${kind}, so the local forge is used: pull requests are files in the state folder. ${fix}, and run init again with --force.`,
    );
    return LOCAL;
  }

  const isCloud = cloud !== undefined && (site === null || `.${site.hostname}`.endsWith(`.${cloud}`));
  const url =
    options.forgeUrl ??
    (isCloud
      ? undefined
      : site
        ? apiOf(kind, site)
        : missing("The forge's address is not known.", '--forge-url URL'));
  const email = kind === 'bitbucket' ? variableAmong(interview, ['BITBUCKET_EMAIL']) : undefined;
  const parsed = ForgeConfig.safeParse({ kind, url, token: env[token], ...(email && { email: env[email] }) });
  if (!parsed.success) {
    const source = (key: PropertyKey | undefined): string => (key === 'token' ? token : '--forge-url');
    throw new UsageError(
      parsed.error.issues.map(({ path, message }) => `${source(path[0])} ${message}.`).join(' '),
    );
  }
  const written = {
    kind,
    ...(url && { url: literal(url) }),
    token: reference(token),
    ...(email && { email: reference(email) }),
  };
  return { written, config: parsed.data };
}

/** The web address of a remote's server. An SSH port says nothing of it. */
function siteOf(remoteUrl: string): URL | null {
  const overSsh = /^(?:(?:git\+)?ssh:\/\/|git:\/\/)(?:[^@/]+@)?([^/:]+)|^(?:[^@/]+@)?([^/:]+):(?!\/\/)/.exec(
    remoteUrl,
  );
  const address = overSsh ? `https://${overSsh[1] ?? overSsh[2]}` : remoteUrl;
  return /^https?:/i.test(address) && URL.canParse(address) ? new URL(address) : null;
}

function apiOf(kind: Hosted, { origin, hostname }: URL): string {
  if (kind !== 'github') return origin;
  return hostname.endsWith('.ghe.com') ? `https://api.${hostname}` : `${origin}/api/v3`;
}
