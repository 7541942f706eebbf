'use strict';

const test = require('node:test');
const assert = require('node:assert/strict');
const { verify } = require('../src/signature');
const { START, setup } = require('./helpers');

test('delivers a signed request', async () => {
  const { dispatcher, delivery, sent } = setup([{ status: 200 }]);
  await dispatcher.tick();
  assert.equal(delivery.state, 'delivered');
  assert.ok(verify('shh', sent[0].body, sent[0].headers['x-signature'], START));
});

test('a network error is retried', async () => {
  const { dispatcher, delivery } = setup([new Error('reset')]);
  await dispatcher.tick();
  assert.equal(delivery.state, 'pending');
  assert.equal(delivery.dueAt, START + 1000);
});

test('gives up after maxAttempts', async () => {
  const { dispatcher, delivery, clock, sent } = setup([{ status: 503 }], { maxAttempts: 3 });
  for (let i = 0; i < 5; i++) {
    await dispatcher.tick();
    clock.ms += 60000;
  }
  assert.equal(delivery.state, 'dead');
  assert.equal(sent.length, 3);
});

test('410 disables the endpoint', async () => {
  const { dispatcher, delivery } = setup([{ status: 410 }]);
  await dispatcher.tick();
  assert.equal(delivery.state, 'dead');
  assert.equal(dispatcher.enqueue('shop', {}), null);
});

test('a dead letter can be replayed', async () => {
  const { dispatcher, delivery } = setup([{ status: 400 }, { status: 200 }]);
  await dispatcher.tick();
  dispatcher.replay(delivery.id);
  await dispatcher.tick();
  assert.equal(delivery.state, 'delivered');
});

test('a rate-limited delivery stays in the queue', async () => {
  const { dispatcher, delivery } = setup([{ status: 429 }]);
  await dispatcher.tick();
  assert.equal(delivery.state, 'pending');
  assert.deepEqual(dispatcher.deadLetters(), []);
});

test('waits for Retry-After', async () => {
  const { dispatcher, delivery, clock } = setup([
    { status: 429, headers: { 'retry-after': '30' } },
    { status: 200 },
  ]);
  await dispatcher.tick();
  clock.ms += 29000;
  assert.equal(await dispatcher.tick(), 0);
  clock.ms += 1000;
  assert.equal(await dispatcher.tick(), 1);
  assert.equal(delivery.state, 'delivered');
});
