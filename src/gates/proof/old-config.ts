import { posix } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../basics/json.ts';
import type { FileChange } from '../../ports/file-change.ts';

const OWN_FILE =
  /^((vitest|jest)(\.[\w-]+)*\.(config|workspace)\.\w+|\.mocharc\.\w+|\.?pytest\.(ini|toml)|junit-platform\.properties)$/;
const PYTEST_SECTION = /^\[tool[.:]pytest[^\n]*\n(?:(?!\[[\w.:-]+\]).*\n?)*/m;
const Manifest = z.record(z.string(), z.unknown());

/** The file with the runner's settings as they were, null to delete it, or undefined when they have not changed. */
export function withOldSettings({ path, before, after }: FileChange): string | null | undefined {
  const name = posix.basename(path);
  if (OWN_FILE.test(name)) return before;
  // The rest of a manifest lists what the new code needs.
  if (before === null || after === null) return undefined;
  if (name === 'package.json') {
    const [was, is] = [before, after].map((text) => parseJson(Manifest, text));
    const restored = JSON.stringify({ ...is, jest: was?.jest, mocha: was?.mocha }, null, 2);
    return was && is && restored !== JSON.stringify(is, null, 2) ? `${restored}\n` : undefined;
  }
  if (name !== 'pyproject.toml' && name !== 'setup.cfg') return undefined;
  const [was = '', is = ''] = [before, after].map((text) => PYTEST_SECTION.exec(text)?.[0].trim());
  return was === is ? undefined : `${after.replace(PYTEST_SECTION, '')}\n${was}\n`;
}
