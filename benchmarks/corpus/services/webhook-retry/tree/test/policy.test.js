'use strict';

const test = require('node:test');
const assert = require('node:assert/strict');
const { classify, backoff } = require('../src/policy');

test('2xx is a success', () => {
  assert.equal(classify(200), 'ok');
  assert.equal(classify(204), 'ok');
});

test('server errors and timeouts are retried', () => {
  assert.equal(classify(500), 'retry');
  assert.equal(classify(503), 'retry');
  assert.equal(classify(408), 'retry');
});

test('client errors are final', () => {
  assert.equal(classify(400), 'fail');
  assert.equal(classify(404), 'fail');
});

test('backoff doubles', () => {
  assert.deepEqual([1, 2, 3].map((n) => backoff(n)), [1000, 2000, 4000]);
});

test('backoff is capped', () => {
  assert.equal(backoff(12), 60000);
});

test('backoff rejects attempt zero', () => {
  assert.throws(() => backoff(0), RangeError);
});
