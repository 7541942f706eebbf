const { Slot } = require('./slot');

const MAX_MINUTES = 240;

class ClashError extends Error {}

class Diary {
  #bookings = [];

  constructor(mailer) {
    this.mailer = mailer;
  }

  async book(room, label, who) {
    const slot = new Slot(label);
    if (slot.minutes > MAX_MINUTES) throw new RangeError('booking is too long');
    const clash = this.#bookings.find((b) => b.room === room && b.slot.overlaps(slot));
    if (clash) throw new ClashError(`${room} is held by ${clash.who}`);
    this.#bookings.push({ room, slot, who });
    await this.mailer.confirm(who, `${room} ${label}`);
  }

  agenda(room) {
    return this.#bookings
      .filter((b) => b.room === room)
      .sort((a, b) => a.slot.start - b.slot.start)
      .map((b) => `${b.slot.label} ${b.who}`);
  }
}

module.exports = { Diary, ClashError };
