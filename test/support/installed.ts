import { existsSync } from 'node:fs';

export function installed(variable) {
  const path = process.env[variable];
  if (path && existsSync(path)) return path;
  throw new Error(`${variable} names nothing. Run: eval "$(bash .ci/install-tools)"`);
}
