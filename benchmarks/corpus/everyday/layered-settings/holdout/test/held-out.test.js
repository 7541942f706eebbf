import test from 'node:test';
import assert from 'node:assert/strict';
import { merge } from '../src/merge.js';

test('any depth', () => {
  const merged = merge({ a: { b: { c: { d: 1, e: [1, 2] } } }, n: 1 }, { a: { b: { c: { e: [3] } } }, n: { x: 1 } });
  assert.deepEqual(merged, { a: { b: { c: { d: 1, e: [3] } } }, n: { x: 1 } });
});
