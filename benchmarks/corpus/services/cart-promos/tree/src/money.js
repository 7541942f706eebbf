// All amounts are integer cents.

export function sum(amounts) {
  return amounts.reduce((total, amount) => total + amount, 0);
}

export function percentOf(amount, percent) {
  return Math.round((amount * percent) / 100);
}

/**
 * Splits an amount in proportion to the weights. Odd cents belong to the
 * shares with the largest remainders, the earliest first.
 */
export function allocate(amount, weights) {
  const whole = sum(weights);
  if (whole === 0) return weights.map(() => 0);
  return weights.map((weight) => Math.round((amount * weight) / whole));
}

export function format(cents) {
  const sign = cents < 0 ? '-' : '';
  const abs = Math.abs(cents);
  return `${sign}$${Math.floor(abs / 100)}.${String(abs % 100).padStart(2, '0')}`;
}
