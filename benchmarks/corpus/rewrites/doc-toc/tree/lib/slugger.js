'use strict';

class Slugger {
  slug(text) {
    const base = text.toLowerCase().replace(/[^\w -]/g, '').replace(/ /g, '-');
    return base;
  }
}

module.exports = { Slugger };
