import { code, codeBlock, paragraphs } from './markdown.ts';

/** The host is as a URL has it: in lower case, and in brackets for IPv6. */
export interface Address {
  host: string;
  port: number;
}

/** The ports allowed for a host that is listed without one. */
export const WEB_PORTS = [80, 443];

/** Takes an address as it is written in a config or a URL. */
export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

/** As a socket takes it. */
export function withoutBrackets(host: string): string {
  return host.replace(/^\[|\]$/g, '');
}

/** From `host:port` or a URL. The port is 0 where there is none to tell. */
export function addressIn(text: string): Address | null {
  const [, scheme = '', rest = ''] = /^(?:[\w+]*?(https?)?:\/\/)?(.*)$/is.exec(text) ?? [];
  // This scheme has hosts like the web's, and a usual port that is none of theirs.
  const url = URL.parse(`ftp://${rest}`);
  const host = url?.hostname.replace(/\.$/, '') ?? '';
  if (!url || !/^([\w.-]{1,253}|\[[\da-f:]+\])$/.test(host)) return null;
  const usual = /^[^/]*:21(\/|$)/.test(rest) ? 21 : scheme === '' ? 0 : /s$/i.test(scheme) ? 443 : 80;
  return { host, port: Number(url.port) || usual };
}

/** The entry of `egress.allow` that lets it through. */
export function entryFor({ host, port }: Address): string {
  return port === 0 || (WEB_PORTS.includes(port) && !isLoopback(host)) ? host : `${host}:${port}`;
}

/** The entries for the web addresses in a text. */
export function entriesIn(text: string): string[] {
  return (text.match(/https?:\/\/[^\s"'<>,|]+/gi) ?? []).flatMap((url) => {
    const address = addressIn(url);
    return address ? entryFor(address) : [];
  });
}

/** The entries for the web addresses in the variables that have such a name. */
export function endpointsIn(env: Record<string, string>, names: RegExp): string[] {
  return Object.entries(env).flatMap(([name, value]) => (names.test(name) ? entriesIn(value) : []));
}

export function describeRefusals(entries: string[]): string {
  const [them, lines] = entries.length === 1 ? ['it', 'this line'] : ['them', 'these lines'];
  return paragraphs(
    `The allow-list refused ${entries.map(code).join(', ')}. To allow ${them}, add ${lines} under \`egress.allow\` in the config:`,
    codeBlock(entries.map((entry) => `- "${entry}"`).join('\n')),
  );
}
