'use strict';

const test = require('node:test');
const assert = require('node:assert/strict');
const { normalize } = require('../src/normalize');

test('more paths', () => {
  for (const [path, expected] of [
    ['', '.'], ['/', '/'], ['..', '..'], ['../a', '../a'], ['a/b/../../..', '..'], ['/a/../../b', '/b'],
    ['a/.../b', 'a/.../b'], ['../../../x/', '../../../x'], ['//a//b/../c/.', '/a/c'], ['a/..b/../c', 'a/c'],
  ]) {
    assert.equal(normalize(path), expected);
  }
});
