'use strict';

/** Reduce a slash-separated path to its shortest form. */
function normalize(path) {
  throw new Error('not implemented');
}

module.exports = { normalize };
