import { lookup } from 'node:dns/promises';
import { BlockList, isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';
import { WEB_PORTS, withoutBrackets, type Address } from '../../basics/hosts.ts';

const PRIVATE_RANGES = `0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24
  192.168.0.0/16 198.18.0.0/15 224.0.0.0/3 ::/127 fc00::/7 fe80::/10`;

const PRIVATE = new BlockList();
for (const range of PRIVATE_RANGES.split(/\s+/)) {
  const [start = '', bits] = range.split('/');
  PRIVATE.addSubnet(start, Number(bits), isIPv6(start) ? 'ipv6' : 'ipv4');
}

/** This machine's own public address counts too. */
export function isPrivate(address: string): boolean {
  const own = Object.values(networkInterfaces()).flatMap((all) => all ?? []);
  return (
    PRIVATE.check(address, isIPv6(address) ? 'ipv6' : 'ipv4') || own.some((one) => one.address === address)
  );
}

export function listing(entries: string[], { host, port }: Address): 'exact' | 'wildcard' | null {
  const spellings = [`${host}:${port}`, ...(WEB_PORTS.includes(port) ? [host] : [])];
  if (spellings.some((one) => entries.includes(one))) return 'exact';
  const isUnder = (entry: string): boolean =>
    entry.startsWith('*.') && spellings.some((one) => one.endsWith(entry.slice(1)));
  return entries.some(isUnder) ? 'wildcard' : null;
}

/**
 * The hosts to connect to, or null if it is refused. A name under a wildcard is given as the addresses that were
 * checked, so that a second look-up cannot lead elsewhere. A name that is not allowed is never looked up.
 */
export async function routesTo(entries: string[], address: Address): Promise<string[] | null> {
  const found = listing(entries, address);
  if (found !== 'wildcard') return found && [withoutBrackets(address.host)];
  const resolved = (await lookup(address.host, { all: true }).catch(() => [])).map((one) => one.address);
  return resolved.some(isPrivate) || address.host.endsWith('.localhost') ? null : resolved;
}
