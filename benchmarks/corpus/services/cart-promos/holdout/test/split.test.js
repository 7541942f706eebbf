import test from 'node:test';
import assert from 'node:assert/strict';
import { priceCart } from '../src/cart.js';

for (const prices of [[2000, 2000, 2000], [700, 700, 700, 700, 700, 700], [999, 1299, 450, 75], Array(7).fill(300)]) {
  test(`line discounts add up for ${prices}`, () => {
    const quote = priceCart(prices.map((price, i) => ({ sku: `s${i}`, price, qty: 1 })), { code: 'TENOFF' });
    assert.equal(quote.discount, 1000);
    assert.equal(quote.lines.reduce((n, line) => n + line.discount, 0), 1000);
    assert.equal(quote.lines.reduce((n, line) => n + line.net, 0), quote.total - quote.shipping);
  });
}
