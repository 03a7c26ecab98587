import assert from 'node:assert/strict';
import { test } from 'node:test';
import { basketLabel } from '../src/basket.js';

test('the label counts the items', () => {
  assert.equal(basketLabel(3), '3+ items');
});

test('one item is singular', () => {
  assert.equal(basketLabel(1), '1 item');
});

test('an empty basket says so', () => {
  assert.equal(basketLabel(0), 'Empty');
});

test('a large basket stops counting', () => {
  assert.equal(basketLabel(100), '99+ items');
});
