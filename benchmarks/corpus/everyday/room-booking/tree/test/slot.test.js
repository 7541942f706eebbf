const test = require('node:test');
const assert = require('node:assert/strict');
const { Slot } = require('../lib/slot');

test('knows its length', () => {
  assert.equal(new Slot('09:15-10:00').minutes, 45);
});

test('refuses nonsense', () => {
  assert.throws(() => new Slot('09:00-25:00'), /not a time: 25:00/);
  assert.throws(() => new Slot('11:00-10:00'), /ends before it starts/);
});

test('overlap', () => {
  const slot = new Slot('09:00-10:00');
  assert.equal(slot.overlaps(new Slot('09:30-10:30')), true);
  assert.equal(slot.overlaps(new Slot('09:00-10:00')), true);
  assert.equal(slot.overlaps(new Slot('11:00-12:00')), false);
  assert.equal(slot.overlaps(new Slot('10:00-11:00')), false);
});
