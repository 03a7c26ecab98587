import { expect, test } from 'vitest';
import { resolved } from '../../src/adapters/git/submodules.ts';

test.each([
  ['../lib.git', 'https://git.example.com/acme/api.git', 'https://git.example.com/acme/lib.git'],
  ['../../other/lib', 'ssh://git@git.example.com:2222/acme/api/', 'ssh://git@git.example.com:2222/other/lib'],
  ['../lib.git', 'git@git.example.com:acme/api.git', 'git@git.example.com:acme/lib.git'],
  ['./lib', '/srv/git/api.git', '/srv/git/api.git/lib'],
  ['../../../../lib', 'https://git.example.com/acme/api', 'https://git.example.com/lib'],
  ['https://other.example.com/lib', 'git@git.example.com:acme/api.git', 'https://other.example.com/lib'],
])('%s in %s', (url, parent, wanted) => {
  expect(resolved(url, parent)).toBe(wanted);
});
