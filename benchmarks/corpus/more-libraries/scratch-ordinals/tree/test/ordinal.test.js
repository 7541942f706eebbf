const test = require('node:test');
const assert = require('node:assert/strict');
const { ordinal } = require('../ordinal');

test('1 is 1st', () => {
  assert.equal(ordinal(1), '1st');
});

test('2 is 2nd', () => {
  assert.equal(ordinal(2), '2nd');
});

test('4 is 4th', () => {
  assert.equal(ordinal(4), '4th');
});

test('11 is 11th', () => {
  assert.equal(ordinal(11), '11th');
});

test('23 is 23rd', () => {
  assert.equal(ordinal(23), '23rd');
});

test('112 is 112th', () => {
  assert.equal(ordinal(112), '112th');
});
