'use strict';

const test = require('node:test');
const assert = require('node:assert');
const { parseLine, scanText } = require('../src/scan.cjs');

test('plain comment', () => {
  assert.deepStrictEqual(parseLine('// TODO: tidy up'), { tag: 'TODO', owner: null, due: null, text: 'tidy up' });
});

test('owner only', () => {
  assert.strictEqual(parseLine('# FIXME(@web): slow').owner, 'web');
});

test('date only', () => {
  assert.strictEqual(parseLine('// TODO(2024-05-01): remove').due, '2024-05-01');
});

test('owner then date', () => {
  const item = parseLine('// TODO(infra, 2024-03-01): rotate keys');
  assert.strictEqual(item.owner, 'infra');
  assert.strictEqual(item.due, '2024-03-01');
});

test('date then owner', () => {
  const item = parseLine('// TODO(2024-06-30, data): archive logs');
  assert.strictEqual(item.owner, 'data');
  assert.strictEqual(item.due, '2024-06-30');
});

test('HACK comments are items', () => {
  assert.strictEqual(parseLine('// HACK: retry twice').tag, 'HACK');
});

test('comment closers are trimmed', () => {
  assert.strictEqual(parseLine('<!-- TODO: alt text -->').text, 'alt text');
});

test('words outside comments are not items', () => {
  assert.strictEqual(parseLine('const TODO = [];'), null);
});

test('line numbers start at one', () => {
  assert.deepStrictEqual(scanText('a\r\n// TODO: b', 'x.js').map((item) => item.line), [2]);
});
