function toMinutes(text) {
  const match = /^([01]\d|2[0-3]):([0-5]\d)$/.exec(text);
  if (!match) throw new RangeError(`not a time: ${text}`);
  return Number(match[1]) * 60 + Number(match[2]);
}

class Slot {
  constructor(label) {
    [this.start, this.end] = label.split('-').map(toMinutes);
    if (!(this.start < this.end)) throw new RangeError(`${label} ends before it starts`);
    this.label = label;
  }

  get minutes() {
    return this.end - this.start;
  }

  overlaps(other) {
    const inside = (minute) => minute >= this.start && minute <= this.end;
    return inside(other.start) || inside(other.end);
  }
}

module.exports = { Slot };
