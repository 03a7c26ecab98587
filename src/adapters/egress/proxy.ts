import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import type { Server, Socket } from 'node:net';
import { addressIn, entryFor, isLoopback, type Address } from '../../basics/hosts.ts';
import { proxySettingsIn } from '../http/proxy-settings.ts';
import type { Environment } from '../process/host.ts';
import { routesTo } from './allow-list.ts';
import { answerTunnel, connected, forwardingTo, TunnelRefused, tunnelOf } from './sockets.ts';

const MOST_RECORDED = 20;

export interface Proxy {
  /** The listed ports of this machine. The socket for each is named after its place in the list. */
  forwards: Address[];
  refused: Set<string>;
  close(): void;
}

/** The side of the allow-list that is outside the sandbox, and decides. It listens on Unix sockets in `folder`. */
export async function startProxy(entries: string[], folder: string, env: Environment): Promise<Proxy> {
  const refused = new Set<string>();
  const clients = new Set<Socket>();

  async function open(address: Address | null): Promise<Socket> {
    const routes = address && (await routesTo(entries, address));
    if (!address || !routes) {
      if (address && refused.size < MOST_RECORDED) refused.add(entryFor(address));
      throw new TunnelRefused(403);
    }
    const next = companysProxyFor(address, env);
    if (next) return through(next, address);
    let attempt: Promise<Socket> = Promise.reject(new Error('The name has no address.'));
    for (const host of routes) attempt = attempt.catch(() => connected({ host, port: address.port }));
    return attempt;
  }

  const forwards = entries
    .flatMap((entry) => addressIn(entry) ?? [])
    .filter(({ host, port }) => isLoopback(host) && port > 0);
  const tunnels = http
    .createServer((_request, response) => response.writeHead(405).end())
    .on(
      'connect',
      ({ url = '' }, client, head) => void answerTunnel(client, head, () => open(addressIn(url))),
    );
  const servers: [string, Server][] = [
    ['proxy', tunnels],
    ...forwards.map((address, index): [string, Server] => [String(index), forwardingTo(() => open(address))]),
  ];
  for (const [name, server] of servers) {
    server.on('connection', (client) => clients.add(client.on('close', () => clients.delete(client))));
    await once(server.listen(`${folder}/${name}`), 'listening');
  }
  return {
    forwards,
    refused,
    close() {
      for (const [, server] of servers) server.close();
      for (const client of clients) client.destroy();
    },
  };
}

function companysProxyFor({ host, port }: Address, env: Environment): URL | null {
  const { httpProxy, httpsProxy, noProxy } = proxySettingsIn(env);
  const isExempt = noProxy.split(',').some((entry) => {
    const name = `.${entry.replace(/^\*?\./, '')}`;
    return entry === '*' || [`.${host}`, `.${host}:${port}`].some((one) => one.endsWith(name));
  });
  return isExempt || isLoopback(host) ? null : URL.parse((port === 80 ? '' : httpsProxy) || httpProxy);
}

function through(proxy: URL, { host, port }: Address): Promise<Socket> {
  const login = proxy.username && btoa(unescape(`${proxy.username}:${proxy.password}`));
  const path = `${host}:${port}`;
  const headers = { host: path, ...(login && { 'proxy-authorization': `Basic ${login}` }) };
  const { request } = proxy.protocol === 'https:' ? https : http;
  return tunnelOf(request(proxy.origin, { method: 'CONNECT', path, headers, agent: false }));
}
