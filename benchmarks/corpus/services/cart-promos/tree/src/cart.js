import { format, sum } from './money.js';
import { discountsFor, findPromo } from './promos.js';

const SHIPPING = 499;
const FREE_SHIPPING_FROM = 5000;

function validate(line) {
  if (!line.sku) {
    throw new TypeError('every line needs a sku');
  }
  if (!Number.isInteger(line.qty) || line.qty < 1) {
    throw new RangeError(`${line.sku}: qty must be a positive integer`);
  }
  if (!Number.isInteger(line.price) || line.price < 0) {
    throw new RangeError(`${line.sku}: price must be in whole cents`);
  }
}

function mergeLines(items) {
  const bySku = new Map();
  for (const item of items) {
    validate(item);
    const seen = bySku.get(item.sku);
    if (seen) {
      seen.qty += item.qty;
    } else {
      bySku.set(item.sku, { ...item });
    }
  }
  return [...bySku.values()];
}

function shippingFor(lines, goodsTotal) {
  const physical = lines.some((line) => line.category !== 'gift-cards');
  if (!physical || goodsTotal >= FREE_SHIPPING_FROM) return 0;
  return SHIPPING;
}

/** Prices a cart. Refunds are later paid out from each line's `net`. */
export function priceCart(items, { code, now = new Date() } = {}) {
  const merged = mergeLines(items);
  const subtotal = sum(merged.map((line) => line.price * line.qty));
  const discounts = code ? discountsFor(findPromo(code, subtotal, now), merged) : merged.map(() => 0);
  const lines = merged.map((line, i) => ({
    sku: line.sku,
    qty: line.qty,
    discount: discounts[i],
    net: line.price * line.qty - discounts[i],
  }));
  const discount = sum(discounts);
  const shipping = shippingFor(merged, subtotal - discount);
  return {
    lines,
    subtotal,
    discount,
    shipping,
    total: subtotal - discount + shipping,
  };
}

/** What the shopper still has to spend for shipping to be free. */
export function untilFreeShipping(quote) {
  if (quote.shipping === 0) return 0;
  return FREE_SHIPPING_FROM - (quote.subtotal - quote.discount);
}

/** What to pay back when a whole line is returned. */
export function refundFor(quote, sku) {
  const line = quote.lines.find((candidate) => candidate.sku === sku);
  if (!line) throw new Error(`${sku} is not in this order`);
  return line.net;
}

export function summarize(quote) {
  const rows = [['Subtotal', quote.subtotal]];
  if (quote.discount) rows.push(['Discount', -quote.discount]);
  rows.push(['Shipping', quote.shipping], ['Total', quote.total]);
  return rows.map(([label, cents]) => `${label}: ${format(cents)}`).join('\n');
}
