import { allocate, percentOf, sum } from './money.js';

export class PromoError extends Error {
  constructor(reason, code) {
    super(`${code}: ${reason}`);
    this.name = 'PromoError';
    this.reason = reason;
  }
}

const PROMOS = new Map([
  ['TENOFF', { type: 'fixed', amount: 1000 }],
  ['BIG25', { type: 'fixed', amount: 2500, minSubtotal: 10000 }],
  ['SAVE15', { type: 'percent', percent: 15 }],
  ['BOOKS20', { type: 'percent', percent: 20, category: 'books' }],
  ['THREEFOR2', { type: 'multibuy', every: 3 }],
  ['SPRING', { type: 'percent', percent: 10, endsAt: '2024-06-01T00:00:00Z' }],
]);

export function findPromo(input, subtotal, now) {
  const code = input.trim().toUpperCase();
  const promo = PROMOS.get(code);
  if (!promo) throw new PromoError('unknown', code);
  if (promo.endsAt && now >= new Date(promo.endsAt)) throw new PromoError('expired', code);
  if (subtotal < (promo.minSubtotal ?? 0)) throw new PromoError('below-minimum', code);
  return promo;
}

function isEligible(promo, line) {
  if (line.category === 'gift-cards') return false;
  return !promo.category || promo.category === line.category;
}

/** The discount on each line, in order. */
export function discountsFor(promo, lines) {
  const eligible = lines.map((line) => (isEligible(promo, line) ? line.price * line.qty : 0));
  switch (promo.type) {
    case 'fixed':
      return allocate(Math.min(promo.amount, sum(eligible)), eligible);
    case 'percent':
      return eligible.map((amount) => percentOf(amount, promo.percent));
    case 'multibuy':
      return lines.map((line, i) => (eligible[i] ? Math.floor(line.qty / promo.every) * line.price : 0));
    default:
      throw new TypeError(`unsupported promo type ${promo.type}`);
  }
}
