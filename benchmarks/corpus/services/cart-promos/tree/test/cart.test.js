import { describe, it } from 'node:test';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { priceCart, refundFor, summarize } from '../src/cart.js';

const carts = JSON.parse(readFileSync(new URL('./carts.json', import.meta.url), 'utf8'));

describe('priceCart', () => {
  it('adds shipping to a small order', () => {
    const quote = priceCart(carts.basic);
    assert.equal(quote.subtotal, 3000);
    assert.equal(quote.shipping, 499);
    assert.equal(quote.total, 3499);
  });

  it('merges repeated skus', () => {
    const quote = priceCart([...carts.basic, ...carts.basic]);
    assert.deepEqual(quote.lines.map((line) => line.qty), [2, 6]);
  });

  it('prints a summary', () => {
    const text = summarize(priceCart(carts.basic, { code: 'tenoff' }));
    assert.equal(text, 'Subtotal: $30.00\nDiscount: -$10.00\nShipping: $4.99\nTotal: $24.99');
  });
});

describe('promo codes', () => {
  it('limits a category promo to its category', () => {
    const quote = priceCart(carts.basic, { code: 'BOOKS20' });
    assert.deepEqual(quote.lines.map((line) => line.discount), [300, 0]);
  });

  it('makes every third unit free', () => {
    const quote = priceCart(carts.basic, { code: 'THREEFOR2' });
    assert.deepEqual(quote.lines.map((line) => line.discount), [0, 500]);
  });

  it('never discounts gift cards', () => {
    const quote = priceCart(carts.withGiftCard, { code: 'TENOFF' });
    assert.deepEqual(quote.lines.map((line) => line.discount), [0, 300]);
  });

  it('takes exactly the coupon value off', () => {
    const quote = priceCart(carts.threeShirts, { code: 'TENOFF' });
    assert.equal(quote.discount, 1000);
    assert.equal(quote.total, 5000);
  });

  it('refunds the discounted price', () => {
    assert.equal(refundFor(priceCart(carts.basic, { code: 'SAVE15' }), 'novel'), 1275);
  });
});

describe('rejected codes', () => {
  it('unknown', () => {
    assert.throws(() => priceCart(carts.basic, { code: 'NOPE' }), { reason: 'unknown' });
  });

  it('expired', () => {
    const now = new Date('2024-06-01T00:00:00Z');
    assert.throws(() => priceCart(carts.basic, { code: 'SPRING', now }), { reason: 'expired' });
  });

  it('below the minimum', () => {
    assert.throws(() => priceCart(carts.basic, { code: 'BIG25' }), { reason: 'below-minimum' });
  });
});
