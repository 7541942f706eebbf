import assert from 'node:assert/strict';
import { mock, test } from 'node:test';
import { setImmediate as tick } from 'node:timers/promises';
import { QueueClosedError } from '../src/errors.js';
import { mapLimit } from '../src/map.js';
import { Queue } from '../src/queue.js';

const boom = async () => {
  throw new Error('disk full');
};

test('resolves with the result of the job', async () => {
  assert.equal(await new Queue().add(() => 42), 42);
});

test('refuses a bad concurrency', () => {
  assert.throws(() => new Queue({ concurrency: 0 }), RangeError);
  assert.throws(() => new Queue({ concurrency: 1.5 }), RangeError);
  assert.throws(() => new Queue({ concurrency: '2' }), RangeError);
});

test('keeps to the limit', async () => {
  const queue = new Queue({ concurrency: 2 });
  const jobs = [1, 2, 3].map(() => queue.add(tick));
  assert.equal(queue.running, 2);
  await Promise.all(jobs);
  assert.equal(queue.running, 0);
});

test('urgent jobs jump the line', async () => {
  const queue = new Queue();
  const order = [];
  await Promise.all([
    queue.add(() => order.push('a')),
    queue.add(() => order.push('b')),
    queue.add(() => order.push('c'), { urgent: true }),
  ]);
  assert.deepEqual(order, ['a', 'c', 'b']);
});

test('a closed queue takes no jobs', async () => {
  const queue = new Queue();
  queue.close();
  await assert.rejects(queue.add(() => 1), QueueClosedError);
});

test('a failed job frees its slot and is counted', async () => {
  const queue = new Queue();
  await assert.rejects(queue.add(boom), /disk full/);
  assert.equal(queue.running, 0);
  assert.equal(String(queue.stats), '0 done, 1 failed');
});

test('the job behind a failed one runs', async () => {
  const queue = new Queue();
  const next = mock.fn();
  const failing = queue.add(boom);
  queue.add(next);
  await assert.rejects(failing, /disk full/);
  await tick();
  assert.equal(next.mock.callCount(), 1);
});

test('mapLimit keeps the order', async () => {
  assert.deepEqual(await mapLimit([1, 2, 3], 2, async (n) => n * 2), [2, 4, 6]);
});
