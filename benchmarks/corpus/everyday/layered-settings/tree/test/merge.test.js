import test from 'node:test';
import assert from 'node:assert/strict';
import { merge } from '../src/merge.js';

test('later values win', () => {
  assert.deepEqual(merge({ a: 1, b: 2 }, { b: 3 }), { a: 1, b: 3 });
});

test('arrays are replaced', () => {
  assert.deepEqual(merge({ tags: ['x', 'y'] }, { tags: ['z'] }), { tags: ['z'] });
});

test('null clears a section', () => {
  assert.deepEqual(merge({ cache: { ttl: 60 } }, { cache: null }), { cache: null });
});

test('nested objects keep their other keys', () => {
  const merged = merge({ log: { level: 'info', json: true } }, { log: { level: 'warn' } });
  assert.deepEqual(merged, { log: { level: 'warn', json: true } });
});

test('the base is left alone', () => {
  const base = { log: { level: 'info' } };
  merge(base, { log: { level: 'warn' } });
  assert.deepEqual(base, { log: { level: 'info' } });
});
