import { dirname } from 'node:path';
import { LRUCache } from 'lru-cache';
import { digest } from '../basics/digest.ts';
import { parseJson } from '../basics/json.ts';
import { Reading, type ReadSources } from '../ports/syntax.ts';
import type { Host } from './process/host.ts';
import { runProcess } from './process/run-process.ts';

const TIMEOUT_MS = 120_000;
const KEPT_CHARACTERS = 500_000;

/** Parses in a child process. Several gates ask about the same files, so the latest readings are kept. */
export function syntaxProcess(host: Host, entry: string, signal: AbortSignal): ReadSources {
  const kept = new LRUCache<string, { reading: Reading | null }>({ maxSize: KEPT_CHARACTERS });
  return async (files) => {
    const known = files.map((file) => kept.get(digest(file)));
    const unread = files.filter((_file, index) => !known[index]);
    if (unread.length === 0) return known.map((one) => one?.reading ?? null);
    // Optimising a grammar takes longer than parsing a change with it.
    const command = [process.execPath, '--liftoff-only', entry];
    const request = {
      command,
      cwd: dirname(entry),
      env: {},
      input: JSON.stringify(unread),
      timeoutMs: TIMEOUT_MS,
    };
    const { stdout, stderr } = await runProcess(host, request, signal);
    signal.throwIfAborted();
    const readings = parseJson(Reading.nullable().array(), stdout);
    if (!readings) throw new Error(`The parser gave no result. ${stderr.slice(-1000)}`.trim());
    return files.map((file, index) => {
      const { reading } = known[index] ?? { reading: readings[unread.indexOf(file)] ?? null };
      kept.set(digest(file), { reading }, { size: file.text.length + 1 });
      return reading;
    });
  };
}
