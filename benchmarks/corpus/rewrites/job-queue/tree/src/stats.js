export class Stats {
  done = 0;
  failed = 0;

  toString() {
    return `${this.done} done, ${this.failed} failed`;
  }
}
