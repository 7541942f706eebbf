import assert from 'node:assert/strict';
import test from 'node:test';
import { splitLine } from '../src/csv.js';

test('more', () => {
  assert.deepEqual(splitLine('1,"a,b","""",'), ['1', 'a,b', '"', '']);
});
