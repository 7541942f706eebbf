import { describe, it } from 'node:test';
import assert from 'node:assert/strict';
import { allocate, format, percentOf } from '../src/money.js';

describe('allocate', () => {
  it('splits in proportion', () => {
    assert.deepEqual(allocate(1000, [3, 1]), [750, 250]);
  });

  it('gives nothing when all weights are zero', () => {
    assert.deepEqual(allocate(500, [0, 0]), [0, 0]);
  });

  it('does not invent a cent', () => {
    assert.deepEqual(allocate(101, [1, 1]), [51, 50]);
  });
});

describe('percentOf', () => {
  it('rounds half up', () => {
    assert.equal(percentOf(1010, 15), 152);
  });
});

describe('format', () => {
  it('pads cents and keeps the sign', () => {
    assert.equal(format(1205), '$12.05');
    assert.equal(format(-7), '-$0.07');
  });
});
