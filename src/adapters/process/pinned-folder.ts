import { open } from 'node:fs/promises';

/**
 * Lends `work` a path to the folder that is short, and goes on leading to it if a sandboxed program puts a link in its
 * place. Only Linux has one, as only Linux has the sandbox.
 */
export async function withPinnedFolder<T>(folder: string, work: (pinned: string) => Promise<T>): Promise<T> {
  if (process.platform !== 'linux') return work(folder);
  const handle = await open(folder);
  return work(`/proc/self/fd/${handle.fd}`).finally(() => handle.close());
}
