import { QueueClosedError } from './errors.js';
import { Stats } from './stats.js';

export class Queue {
  #waiting = [];
  #running = 0;
  #closed = false;
  stats = new Stats();

  constructor({ concurrency = 1 } = {}) {
    if (!Number.isInteger(concurrency) || concurrency < 1) {
      throw new RangeError('concurrency must be a positive integer');
    }
    this.concurrency = concurrency;
  }

  get running() {
    return this.#running;
  }

  add(job, { urgent = false } = {}) {
    if (this.#closed) return Promise.reject(new QueueClosedError());
    return new Promise((resolve, reject) => {
      this.#waiting[urgent ? 'unshift' : 'push']({ job, resolve, reject });
      this.#next();
    });
  }

  close() {
    this.#closed = true;
  }

  #next() {
    while (this.#running < this.concurrency && this.#waiting.length > 0) {
      this.#run(this.#waiting.shift());
    }
  }

  async #run({ job, resolve, reject }) {
    this.#running++;
    try {
      const value = await Promise.resolve().then(job);
      this.stats.done++;
      this.#running--;
      this.#next();
      resolve(value);
    } catch (error) {
      reject(error);
    }
  }
}
