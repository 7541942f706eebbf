const test = require('node:test');
const assert = require('node:assert/strict');
const { Parcel } = require('../src/parcel');

test('a dense parcel is billed by weight', () => {
  assert.equal(new Parcel(4, [20, 20, 10]).billableKg(), 4);
});

test('weight is rounded up to half a kilo', () => {
  assert.equal(new Parcel(1.1, [10, 10, 10]).billableKg(), 1.5);
});

test('a bulky parcel is billed by volume', () => {
  assert.equal(new Parcel(2, [50, 40, 30]).billableKg(), 12);
});

test('volumetric weight is rounded up too', () => {
  assert.equal(new Parcel(1, [35, 30, 20]).billableKg(), 4.5);
});

test('sides must be positive', () => {
  assert.throws(() => new Parcel(1, [10, 0, 10]), { code: 'BAD_PARCEL' });
});
