const test = require('node:test');
const assert = require('node:assert/strict');
const { Parcel } = require('../src/parcel');
const { quote } = require('../src/quote');

test('other parcels', () => {
  assert.equal(quote(new Parcel(3, [100, 20, 21]), 'DE').kg, 8.5);
  assert.equal(quote(new Parcel(20, [50, 40, 30]), 'DE').kg, 20);
  assert.equal(quote(new Parcel(0.2, [20, 20, 20]), 'DE').kg, 2);
});
