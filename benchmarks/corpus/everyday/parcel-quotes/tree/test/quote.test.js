const test = require('node:test');
const assert = require('node:assert/strict');
const { Parcel } = require('../src/parcel');
const { quote } = require('../src/quote');

const books = new Parcel(3, [25, 20, 10]);

test('home delivery', () => {
  assert.deepEqual(quote(books, 'DE'), { kg: 3, cents: 700 });
});

test('delivery within Europe', () => {
  assert.deepEqual(quote(books, 'FR'), { kg: 3, cents: 1500 });
});

test('express costs extra', () => {
  assert.equal(quote(books, 'DE', { express: true }).cents, 1350);
});

test('a box of pillows is priced by its size', () => {
  const pillows = new Parcel(2, [50, 40, 30]);
  assert.deepEqual(quote(pillows, 'NL'), { kg: 12, cents: 3300 });
});

test('unknown countries are refused', () => {
  assert.throws(() => quote(books, 'BR'), { code: 'NO_SERVICE', message: /BR/ });
});
