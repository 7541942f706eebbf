'use strict';

const test = require('node:test');
const assert = require('node:assert/strict');
const { shift } = require('../lib/shift');

test('several cues fall off the start', () => {
  const cues = [
    { start: 0, end: 900, text: 'a' },
    { start: 1000, end: 4000, text: 'b' },
    { start: 4500, end: 7000, text: '[music]' },
    { start: 8000, end: 9000, text: 'd' },
  ];
  assert.deepEqual(shift(cues, -5000), [
    { start: 0, end: 2000, text: '[music]' },
    { start: 3000, end: 4000, text: 'd' },
  ]);
  assert.deepEqual(shift(cues, -60000), []);
});
