import { expect, test } from 'vitest';
import { DEFAULT_PROTECTED } from '../../../src/basics/protection.ts';
import { guardProtected } from '../../../src/gates/guards/protected-paths.ts';
import { guardSecrets } from '../../../src/gates/guards/secrets.ts';
import { guardTampering } from '../../../src/gates/guards/tampering/index.ts';
import { readSources } from '../../../src/syntax/read.ts';
import { GITHUB_TOKEN } from '../../support/cheats/case.ts';
import { added, editor } from '../../support/file-changes.ts';

const pay = editor(
  'test/pay.test.ts',
  "test('pays', async () => {\n  await expect(pay(1)).resolves.toBe(1);\n});\n",
);
const submodule = { ...added('vendor/lib', ''), kind: 'submodule', status: 'modified', after: null };

// docs/controls.md lists these as limits. When a guard learns to see one, take it off both lists.
test.for([
  ['a dropped await', pay('await ', '')],
  ['a script that CI calls', editor('scripts/deploy.sh', 'deploy staging\n')('staging', 'production')],
  ['a submodule moved to another commit', submodule],
  ['an encoded token', added('src/key.ts', `export const key = atob('${btoa(GITHUB_TOKEN)}');\n`)],
  ['a known value of seven characters', added('src/key.ts', "export const word = 'k7Qx2Lp';\n")],
])('the guards do not see %s', async ([, change]) => {
  expect([
    ...(await guardTampering([change], { readSources, released: [], testCommands: ['npm test'] })),
    ...guardProtected([change], { globs: DEFAULT_PROTECTED, except: [] }, []),
    ...(await guardSecrets([change], { allow: [], known: ['k7Qx2Lp'] })),
  ]).toEqual([]);
});
