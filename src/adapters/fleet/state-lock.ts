import { once } from 'node:events';
import { realpath, rm } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { digest } from '../../basics/digest.ts';
import { UsageError } from '../../basics/errors.ts';

/**
 * A listening socket, which the operating system closes when its process dies, and which needs no native module.
 * It lies outside the folder because a socket's path may be only about a hundred bytes. Returns the release.
 */
export async function lockWorkersStateDir(stateDir: string): Promise<() => void> {
  const path = join(tmpdir(), `lanekeeper-${digest(await realpath(stateDir)).slice(0, 16)}.sock`);
  const probe = connect(path);
  const isHeld = await once(probe, 'connect').then(
    () => true,
    () => false,
  );
  probe.destroy();
  if (isHeld)
    throw new UsageError(
      `Another Lanekeeper is already running on ${stateDir}. Stop it, or give this one its own stateDir.`,
    );
  await rm(path, { force: true });
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(path), 'listening');
  return () => void server.close();
}
