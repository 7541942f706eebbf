'use strict';

const test = require('node:test');
const assert = require('node:assert/strict');
const { Dispatcher } = require('../src/dispatcher');

async function once(headers, options) {
  const d = new Dispatcher({ transport: async () => ({ status: 429, headers }), now: () => 0, ...options });
  d.register('a', 'https://a.example', 'k');
  const delivery = d.enqueue('a', {});
  await d.tick();
  return delivery;
}

for (const [value, dueAt] of [['7', 7000], ['45', 45000], ['600', 600000], ['soon', 1000], [undefined, 1000]]) {
  test(`Retry-After ${value}`, async () => {
    const delivery = await once(value ? { 'retry-after': value } : {});
    assert.equal(delivery.state, 'pending');
    assert.equal(delivery.dueAt, dueAt);
  });
}

test('429 uses up attempts', async () => {
  assert.equal((await once({}, { maxAttempts: 1 })).state, 'dead');
});
