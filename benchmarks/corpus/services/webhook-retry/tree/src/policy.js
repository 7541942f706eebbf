'use strict';

const DEFAULTS = Object.freeze({
  maxAttempts: 5,
  baseDelayMs: 1000,
  maxDelayMs: 60000,
});

/** Sorts a response into 'ok', 'retry', 'gone' or 'fail'. Status 0 is a network error. */
function classify(status) {
  if (status >= 200 && status < 300) return 'ok';
  if (status === 410) return 'gone';
  if (status === 0 || status === 408 || status >= 500) return 'retry';
  return 'fail';
}

/** The wait after the given attempt (1-based). */
function backoff(attempt, options = DEFAULTS) {
  if (!Number.isInteger(attempt) || attempt < 1) {
    throw new RangeError('attempt must be a positive integer');
  }
  return Math.min(options.baseDelayMs * 2 ** (attempt - 1), options.maxDelayMs);
}

module.exports = { DEFAULTS, classify, backoff };
