import { isUtf8 } from 'node:buffer';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** Thrown by a route to answer with one of Jira's errors. */
export class Rejection extends Error {
  constructor(status, message, errors = {}) {
    super(message);
    this.reply = { status, body: { errorMessages: message ? [message] : [], errors } };
  }
}

async function bodyOf(incoming) {
  const bytes = await buffer(incoming);
  const type = incoming.headers['content-type'] ?? '';
  if (type.startsWith('application/json')) return JSON.parse(bytes.toString());
  if (!type.startsWith('multipart/')) return undefined;
  const file = (await new Response(bytes, { headers: { 'content-type': type } }).formData()).get('file');
  const content = Buffer.from(await file.arrayBuffer());
  return { name: file.name, text: isUtf8(content) ? content.toString() : content };
}

/** Serves `answer` on loopback, through whatever interceptors are in place, the latest outermost. */
export async function serve(answer) {
  const requests = [];
  const interceptors = new Set();

  async function reply(request, [interceptor, ...inner]) {
    if (!interceptor) {
      try {
        return answer(request);
      } catch (error) {
        if (error instanceof Rejection) return error.reply;
        throw error;
      }
    }
    let result;
    const proceed = () => (result = reply(request, inner));
    return (await interceptor(request, proceed)) ?? result ?? proceed();
  }

  const server = createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const { pathname: path, searchParams } = new URL(incoming.url, 'http://jira');
    // A client that is killed leaves half a request.
    const body = await bodyOf(incoming).catch(() => incoming.destroy());
    if (body === incoming) return;
    requests.push({ method, path });
    const request = { method, path, query: Object.fromEntries(searchParams), headers, body };
    const result = await reply(request, [...interceptors].toReversed());
    if (result === 'drop') return void outgoing.destroy();
    const isText = typeof result.body === 'string' || Buffer.isBuffer(result.body);
    outgoing.writeHead(result.status, {
      'content-type': isText ? 'text/plain' : 'application/json',
      ...result.headers,
    });
    outgoing.end(isText ? result.body : JSON.stringify(result.body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    requests,
    intercept(interceptor) {
      interceptors.add(interceptor);
      return () => void interceptors.delete(interceptor);
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
