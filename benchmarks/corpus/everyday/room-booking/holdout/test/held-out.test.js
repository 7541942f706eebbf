const test = require('node:test');
const assert = require('node:assert/strict');
const { Slot } = require('../lib/slot');

test('other slots', () => {
  const slot = new Slot('15:10-15:40');
  assert.equal(slot.overlaps(new Slot('15:40-16:00')), false);
  assert.equal(slot.overlaps(new Slot('15:00-15:10')), false);
  assert.equal(slot.overlaps(new Slot('15:05-15:45')), true);
});
