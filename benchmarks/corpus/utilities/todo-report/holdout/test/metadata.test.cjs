'use strict';

const test = require('node:test');
const assert = require('node:assert/strict');
const { parseLine } = require('../src/scan.cjs');

for (const meta of ['mobile, 2031-11-09', '2031-11-09,@mobile', ' @mobile , 2031-11-09 ']) {
  test(`metadata (${meta})`, () => {
    assert.deepEqual(parseLine(`# FIXME(${meta}): crash`), { tag: 'FIXME', owner: 'mobile', due: '2031-11-09', text: 'crash' });
  });
}
