import { Queue } from './queue.js';

export function mapLimit(items, concurrency, fn) {
  const queue = new Queue({ concurrency });
  return Promise.all(items.map((item) => queue.add(() => fn(item))));
}
