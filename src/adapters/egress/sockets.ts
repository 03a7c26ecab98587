import { once } from 'node:events';
import { connect, createServer, type NetConnectOpts, type Server, type Socket } from 'node:net';
import type { ClientRequest } from 'node:http';
import type { Duplex } from 'node:stream';

export async function connected(options: NetConnectOpts): Promise<Socket> {
  const socket = connect({ ...options, allowHalfOpen: true });
  await once(socket, 'connect');
  return socket;
}

export class TunnelRefused extends Error {
  readonly status: number;

  constructor(status: number) {
    super(`The proxy answered ${status}.`);
    this.status = status;
  }
}

/** The connection that a CONNECT request opens. */
export function tunnelOf(request: ClientRequest): Promise<Socket> {
  return new Promise((resolve, reject) => {
    request.on('error', reject).end();
    request.on('connect', ({ statusCode = 0 }, socket, head) => {
      socket.unshift(head);
      if (statusCode === 200) return resolve(socket);
      socket.destroy();
      reject(new TunnelRefused(statusCode));
    });
  });
}

/** Passes bytes both ways. Each side may finish writing before the other. */
function join(one: Duplex, other: Duplex): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    if (from.destroyed) to.destroy();
    from.on('error', () => to.destroy()).on('close', () => from.readableEnded || to.destroy());
    from.pipe(to);
  }
}

/** Joins each client to a connection that `open` makes. */
export function forwardingTo(open: () => Promise<Socket>): Server {
  return createServer({ allowHalfOpen: true }, (client) => {
    client.on('error', () => client.destroy());
    open().then(
      (target) => join(client, target),
      () => client.destroy(),
    );
  });
}

/** Answers a CONNECT request with the connection that `open` makes, or with the status of its failure. */
export async function answerTunnel(client: Duplex, head: Buffer, open: () => Promise<Socket>): Promise<void> {
  client.on('error', () => client.destroy());
  try {
    const target = await open();
    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    target.write(head);
    join(client, target);
  } catch (error) {
    const isRefused = error instanceof TunnelRefused && error.status === 403;
    client.end(
      `HTTP/1.1 ${isRefused ? '403 Not in egress.allow' : '502 Bad Gateway'}\r\nContent-Length: 0\r\n\r\n`,
    );
  }
}
