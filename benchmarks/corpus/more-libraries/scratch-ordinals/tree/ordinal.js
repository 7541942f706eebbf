function ordinal(n) {
  throw new Error('not implemented');
}

module.exports = { ordinal };
