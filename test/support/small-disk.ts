import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, onTestFinished, vi } from 'vitest';

/**
 * Starts the daemon with a small disk of its own as its state folder, in a mount namespace that ends with it.
 * `prepare` is a shell command that runs first, with the disk as `$0`.
 */
export function startOnSmallDisk(world, { size, prepare = 'true', timeout }) {
  const probe = spawnSync('unshare', ['-Urm', 'true']);
  expect(probe.status, 'This test needs Linux, `unshare` and unprivileged user namespaces.').toBe(0);
  mkdirSync(world.stateDir);
  const script = `mount -t tmpfs -o size=${size} small "$0" && ${prepare} && exec "$@"`;
  const command = [process.execPath, join(inject('buildDir'), 'cli.js'), 'run'];
  const child = spawn('unshare', ['-Urm', 'sh', '-c', script, world.stateDir, ...command], {
    cwd: world.dir,
    env: world.env,
  });
  const closed = once(child, 'close');
  onTestFinished(() => (child.kill(), closed));
  const daemon = {
    log: '',
    inside: (path) => `/proc/${child.pid}/root${path}`,
    reach: (condition) => vi.waitUntil(condition, { timeout }).catch(() => expect.fail(daemon.log)),
  };
  child.stderr.on('data', (chunk) => (daemon.log += chunk));
  return daemon;
}
