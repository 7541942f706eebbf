import assert from 'node:assert/strict';
import test from 'node:test';
import { splitLine } from '../src/csv.js';

test('plain fields', () => {
  assert.deepEqual(splitLine('a,b,c'), ['a', 'b', 'c']);
  assert.deepEqual(splitLine(''), ['']);
  assert.deepEqual(splitLine('x,,y'), ['x', '', 'y']);
});

test('quoted comma', () => {
  assert.deepEqual(splitLine('"Doe, Jane",42'), ['Doe, Jane', '42']);
});

test('doubled quote', () => {
  assert.deepEqual(splitLine('"say ""hi""",ok'), ['say "hi"', 'ok']);
});

test('unterminated quote', () => {
  assert.throws(() => splitLine('"oops,1'), /unterminated quoted field/);
});
