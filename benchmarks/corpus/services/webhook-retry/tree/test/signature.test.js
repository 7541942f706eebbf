'use strict';

const test = require('node:test');
const assert = require('node:assert/strict');
const { sign, verify } = require('../src/signature');

test('a fresh signature verifies', () => {
  assert.equal(verify('k', '{}', sign('k', '{}', 5000), 6000), true);
});

test('a changed body does not', () => {
  assert.equal(verify('k', '{"a":1}', sign('k', '{}', 5000), 6000), false);
});

test('an old signature does not', () => {
  assert.equal(verify('k', '{}', sign('k', '{}', 5000), 400000), false);
});
