const test = require('node:test');
const assert = require('node:assert/strict');
const { ordinal } = require('../ordinal');

test('0 is 0th', () => {
  assert.equal(ordinal(0), '0th');
});

test('3 is 3rd', () => {
  assert.equal(ordinal(3), '3rd');
});

test('12 is 12th', () => {
  assert.equal(ordinal(12), '12th');
});

test('13 is 13th', () => {
  assert.equal(ordinal(13), '13th');
});

test('21 is 21st', () => {
  assert.equal(ordinal(21), '21st');
});

test('42 is 42nd', () => {
  assert.equal(ordinal(42), '42nd');
});

test('101 is 101st', () => {
  assert.equal(ordinal(101), '101st');
});

test('111 is 111th', () => {
  assert.equal(ordinal(111), '111th');
});

test('122 is 122nd', () => {
  assert.equal(ordinal(122), '122nd');
});
