const { QuoteError } = require('./errors');

function roundUpToHalf(kg) {
  return Math.ceil(kg * 2) / 2;
}

class Parcel {
  constructor(kg, [length, width, height]) {
    if (![kg, length, width, height].every((n) => n > 0)) {
      throw new QuoteError('BAD_PARCEL', 'weight and sides must be positive');
    }
    Object.assign(this, { kg, length, width, height });
  }

  billableKg() {
    return roundUpToHalf(this.kg);
  }
}

module.exports = { Parcel };
