import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { onTestFinished } from 'vitest';

/** A company's proxy, behind which every name is this machine. It notes each `host:port`, and wants a login. */
export async function startForwardProxy() {
  const asked = [];
  const sockets = new Set();
  const admits = ({ headers }, host) =>
    headers['proxy-authorization'] === `Basic ${btoa('dana:p@ss')}` && asked.push(host);
  const server = createServer((incoming, response) => {
    const { host, port, pathname, search } = new URL(incoming.url);
    if (!admits(incoming, host)) return response.writeHead(407, { 'proxy-authenticate': 'Basic' }).end();
    const { method, headers } = incoming;
    const sent = request({ host: '127.0.0.1', port, path: pathname + search, method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(sent.on('error', () => response.destroy()));
  });
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  server.on('connect', (incoming, client) => {
    if (!admits(incoming, incoming.url)) return client.end('HTTP/1.1 407 Who are you\r\n\r\n');
    const target = connect(Number(incoming.url.split(':')[1]), '127.0.0.1', () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(target).pipe(client);
    });
    sockets.add(target.on('error', () => client.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (server.close(), sockets.forEach((socket) => socket.destroy())));
  return { asked, url: `http://dana:p%40ss@127.0.0.1:${server.address().port}` };
}

/** Answers every request with `text`, and notes its path and body. */
export async function startServer(text = 'hello') {
  const seen = [];
  const server = createServer(async (incoming, response) => {
    seen.push(incoming.url + (await incoming.toArray()).join(''));
    response.end(text);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { seen, port, address: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}
