'use strict';

const { describe, it } = require('node:test');
const assert = require('node:assert/strict');
const { shift, retime } = require('../lib/shift');

describe('shift', () => {
  it('moves cues later', () => {
    const cues = [{ start: 1000, end: 2000, text: 'a' }];
    assert.deepEqual(shift(cues, 500), [{ start: 1500, end: 2500, text: 'a' }]);
  });

  it('moves cues earlier', () => {
    const cues = [{ start: 1000, end: 2000, text: 'a' }];
    assert.deepEqual(shift(cues, -400), [{ start: 600, end: 1600, text: 'a' }]);
  });

  it('leaves its input alone', () => {
    const cues = [{ start: 1000, end: 2000, text: 'a' }];
    shift(cues, 500);
    assert.equal(cues[0].start, 1000);
  });

  it('starts a straddling cue at zero', () => {
    const cues = [{ start: 1000, end: 4000, text: 'a' }];
    assert.deepEqual(shift(cues, -2000), [{ start: 0, end: 2000, text: 'a' }]);
  });
});

describe('retime', () => {
  it('stretches by the ratio of frame rates', () => {
    const cues = [{ start: 2400, end: 4800, text: 'a' }];
    assert.deepEqual(retime(cues, 25, 24), [{ start: 2500, end: 5000, text: 'a' }]);
  });

  it('rejects a zero frame rate', () => {
    assert.throws(() => retime([], 0, 24), RangeError);
  });
});
