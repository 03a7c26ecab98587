import { expect, test } from 'vitest';
import { missingDependency } from '../../../src/gates/proof/missing-dependency.ts';

const CHANGED = [
  'src/shop/refund.py',
  'shop/adapters/redis.py',
  'src/yaml.ts',
  'internal/fees/fees.go',
  'packages/money/index.ts',
  'bin/export.sh',
  'tests/test_refund.py',
];

test.each([
  ["E   ModuleNotFoundError: No module named 'freezegun'", 'freezegun'],
  ["E   ModuleNotFoundError: No module named 'redis'", 'redis'],
  ['/usr/bin/python3: No module named pytest', 'pytest'],
  ["\u001b[31mError\u001b[39m: Cannot find package 'yaml' imported from /w/a.test.ts", 'yaml'],
  ['Error: Failed to resolve import "@faker-js/faker" from "a.test.ts".', '@faker-js/faker'],
  ["Error: Cannot find module '/w/node_modules/jest/bin/jest.js'", '/w/node_modules/jest/bin/jest.js'],
  ['sh: 1: vitest: not found', 'vitest'],
  ['/bin/bash: line 1: pytest: command not found', 'pytest'],
  [
    'a_test.go:4:2: no required module provides package github.com/stretchr/testify/assert; to add it:',
    'github.com/stretchr/testify/assert',
  ],
  ["E   ModuleNotFoundError: No module named 'shop.refund'", null],
  ["E   ModuleNotFoundError: No module named 'shop'", null],
  ["E   ImportError: cannot import name 'fee' from 'shop.refund'", null],
  ["Error: Cannot find module '../src/refund.js'", null],
  ["Error [ERR_MODULE_NOT_FOUND]: Cannot find module '/w/src/refund.js' imported from /w/a.test.js", null],
  ['Error: Failed to resolve import "@/refund" from "a.test.ts".', null],
  ["Error: Cannot find package '@acme/money'", null],
  ['no required module provides package acme.io/shop/internal/fees; to add it:', null],
  ['sh: 1: bin/export.sh: not found', null],
  ['sh: 1: git-lfs: not found\nE       assert 1 == 2', null],
  ['TypeError: refund is not a function', null],
])('%j lacks %s', (output, missing) => {
  expect(missingDependency(output, CHANGED)).toBe(missing);
});
