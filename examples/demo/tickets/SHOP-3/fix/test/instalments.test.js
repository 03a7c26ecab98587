import assert from 'node:assert/strict';
import { test } from 'node:test';
import { instalments } from '../src/instalments.js';

test('an even total splits evenly', () => {
  assert.deepEqual(instalments(9000, 3), [3000, 3000, 3000]);
});

test('spare cents go to the earliest parts, one each', () => {
  assert.deepEqual(instalments(1001, 3), [334, 334, 333]);
});
