import * as z from 'zod';
import { addressIn, entryFor } from '../basics/hosts.ts';
import { TextList } from './values.ts';

export const Preset = z.enum(['npm', 'pypi', 'go', 'cargo', 'maven']);
export type Preset = z.infer<typeof Preset>;

/** People also paste a whole URL. Null for what is no entry. */
function tidied(entry: string): string | null {
  const [, wildcard = '', rest = ''] = /^(\*\.)?(.*)$/s.exec(entry) ?? [];
  const isUrl = rest.includes('://');
  const address = isUrl || !/[/@\s]|:0*$/.test(rest) ? addressIn(wildcard ? `any.${rest}` : rest) : null;
  if (!address || rest === '' || address.host.startsWith('.')) return null;
  const written = isUrl || address.port === 0 ? entryFor(address) : `${address.host}:${address.port}`;
  return wildcard ? written.replace('any.', wildcard) : written;
}

export const Hosts = TextList.transform((entries, context) =>
  entries.flatMap((entry, index) => {
    const tidy = tidied(entry);
    if (tidy !== null) return tidy;
    const message = `must be a host, *.host, host:port or one of ${Preset.options.join(', ')}`;
    context.addIssue({ code: 'custom', path: [index], message });
    return [];
  }),
);

export const Egress = z.strictObject({
  allow: Hosts.describe(`Hosts, \`*.host\`, \`host:port\` or registry names: ${Preset.options.join(', ')}`),
});

type Limited = { egress?: z.infer<typeof Egress> | undefined };

/** A lane's list adds to the one at the top. With neither there is no limit. */
export function allowListOf(config: Limited, lane: Limited): string[] | undefined {
  return (config.egress ?? lane.egress) && [config, lane].flatMap(({ egress }) => egress?.allow ?? []);
}

export function hasAllowList(config: Limited & { lanes: Record<string, Limited> }): boolean {
  return Object.values(config.lanes).some((lane) => allowListOf(config, lane));
}
