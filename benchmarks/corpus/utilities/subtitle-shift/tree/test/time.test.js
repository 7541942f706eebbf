'use strict';

const { describe, it } = require('node:test');
const assert = require('node:assert/strict');
const { parseStamp, formatStamp, parseOffset } = require('../lib/time');

describe('timestamps', () => {
  it('parses to milliseconds', () => {
    assert.equal(parseStamp('01:02:03,004'), 3723004);
  });

  it('formats with padding', () => {
    assert.equal(formatStamp(3723004), '01:02:03,004');
  });

  it('rejects a minute of 61', () => {
    assert.throws(() => parseStamp('00:61:00,000'), /bad timestamp/);
  });
});

describe('offsets', () => {
  it('understands units', () => {
    assert.equal(parseOffset('250ms'), 250);
    assert.equal(parseOffset('-1.5s'), -1500);
    assert.equal(parseOffset('+2m'), 120000);
  });

  it('takes a bare number as seconds', () => {
    assert.equal(parseOffset('3'), 3000);
  });

  it('rejects words', () => {
    assert.throws(() => parseOffset('soon'), /bad offset/);
  });
});
