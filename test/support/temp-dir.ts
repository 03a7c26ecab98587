import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder that lasts until the current test ends. A concurrent test passes the `onTestFinished` of its context. */
export function tempDir(whenFinished = onTestFinished) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'lanekeeper-')));
  whenFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  return dir;
}
