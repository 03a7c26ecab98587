import { once } from 'node:events';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import type { Instance } from '../app/instance.ts';
import { messageOf, UsageError } from '../basics/errors.ts';
import { withoutBrackets } from '../basics/hosts.ts';
import type { Daemon } from '../engine/daemon.ts';
import { appFor } from './app.ts';
import { signInFor } from './sign-in.ts';

/** Resolves once it listens, so that a busy port is refused before any work begins. It ends with the signal. */
export async function serve(instance: Instance, daemon: Pick<Daemon, 'wake' | 'outlook'>): Promise<void> {
  const { signal, log } = instance.engine;
  const { config, file } = instance.assembly().loaded;
  if (!config.http || signal.aborted) return;
  const { host, port } = config.http;

  const signIn = await signInFor(config.stateDir);
  const app = appFor(instance, daemon, signIn);
  // The adapters share this process, and need Node's own Request and Response.
  const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void answer(request, response));
  try {
    await once(server.listen({ host: withoutBrackets(host), port }), 'listening');
  } catch (cause) {
    throw new UsageError(
      `${file}: nothing can listen on ${host}:${port} (${messageOf(cause)}). Free the port, or change http.port or http.host.`,
      { cause },
    );
  }
  server.on('error', (error) => log.error({ reason: error.message }, 'a connection was not accepted'));
  const close = (): void => server.close().closeAllConnections();
  if (signal.aborted) return close();
  signal.addEventListener('abort', close, { once: true });

  const bound = server.address();
  if (bound === null || typeof bound === 'string') return;
  const name = bound.family === 'IPv6' ? `[${bound.address}]` : bound.address;
  const origin = `http://${name}:${bound.port}`;
  log.info({ url: `${origin}/` }, 'listening');
  if (config.tracker.kind === 'local' && config.http.token === undefined)
    log.info({ link: origin + signIn.path }, 'to approve and comment on the page, sign in with this link');
}
