import { once } from 'node:events';
import * as http from 'node:http';
import type { Socket } from 'node:net';
import { addressIn, isLoopback, withoutBrackets, type Address } from '../../basics/hosts.ts';
import { answerTunnel, connected, forwardingTo, TunnelRefused, tunnelOf } from './sockets.ts';

/**
 * The side of the allow-list that is inside the sandbox. It decides nothing: it only leads to the sockets in the
 * current folder. Gives the variables that send programs through it.
 */
export async function startRelay(forwards: Address[]): Promise<Record<string, string>> {
  for (const [index, { host, port }] of forwards.entries()) {
    for (const own of host === 'localhost' ? ['127.0.0.1', '::1'] : [withoutBrackets(host)]) {
      const server = forwardingTo(() => connected({ path: `./${index}` }));
      // A port below 1024 cannot be had here, and is reached through the proxy alone.
      await once(server.listen(port, own), 'listening').catch(() => undefined);
    }
  }

  const proxy = http
    .createServer({ requestTimeout: 0 }, (request, response) => void pass(request, response))
    .on(
      'connect',
      ({ url = '' }, client, head) => void answerTunnel(client, head, () => open(addressIn(url))),
    );
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const bound = proxy.address();
  return variablesFor(typeof bound === 'object' && bound ? bound.port : 0);
}

/** A server that the tests have started themselves comes first. */
function open(address: Address | null): Promise<Socket> {
  if (!address) return Promise.reject(new TunnelRefused(403));
  const { host, port } = address;
  const outside = (): Promise<Socket> =>
    tunnelOf(
      http.request({ socketPath: './proxy', method: 'CONNECT', path: `${host}:${port}`, agent: false }),
    );
  return isOwn(host) ? connected({ host: withoutBrackets(host), port }).catch(outside) : outside();
}

function isOwn(host: string): boolean {
  return isLoopback(host) || host === '0.0.0.0';
}

async function pass(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
  const { url = '', method, rawHeaders } = request;
  const address = addressIn(url);
  try {
    const socket = await open(address);
    const headers = rawHeaders.filter((_, at) => !/^proxy-/i.test(rawHeaders[at - (at % 2)] ?? ''));
    const path = url.replace(/^\w+:\/\/[^/?]*\/?/, '/');
    const sent = http.request({ createConnection: () => socket, method, path, headers }, (answer) => {
      response.writeHead(answer.statusCode ?? 502, answer.statusMessage, answer.rawHeaders).flushHeaders();
      answer.on('error', () => response.destroy()).pipe(response);
    });
    request.pipe(sent.on('error', () => response.destroy()));
    response.on('close', () => socket.destroy());
  } catch (error) {
    // A script that waits for its own server would take any answer for that server's.
    if (isOwn(address?.host ?? '')) response.destroy();
    else if (error instanceof TunnelRefused && error.status === 403)
      response.writeHead(403).end(`${address?.host} is not in egress.allow.\n`);
    else response.writeHead(502).end();
  }
}

function variablesFor(port: number): Record<string, string> {
  const names = [
    'HTTP_PROXY',
    'HTTPS_PROXY',
    'http_proxy',
    'https_proxy',
    'YARN_HTTP_PROXY',
    'YARN_HTTPS_PROXY',
  ];
  const forJava = [
    ...['http', 'https'].map((scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${port}`),
    '-Daether.connector.http.useSystemProperties=true',
    process.env.JAVA_TOOL_OPTIONS ?? '',
  ];
  return {
    ...Object.fromEntries(names.map((name) => [name, `http://127.0.0.1:${port}`])),
    NODE_USE_ENV_PROXY: '1',
    JAVA_TOOL_OPTIONS: forJava.join(' ').trim(),
  };
}
