import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { tempDir } from './temp-dir.ts';

/** PATH with the same `python3`, but without a version manager's shim, which starts a dozen processes each time. */
export function pathToPython() {
  const python = execFileSync('python3', ['-c', 'import sys; print(sys.executable)'], {
    encoding: 'utf8',
  }).trim();
  const bin = tempDir();
  // A link would lose a virtual environment.
  writeFileSync(join(bin, 'python3'), `#!/bin/sh\nexec '${python}' "$@"\n`, { mode: 0o755 });
  return bin + delimiter + process.env.PATH;
}
