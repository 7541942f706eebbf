'use strict';

function headings(markdown) {
  const found = [];
  for (const line of markdown.split('\n')) {
    const match = /^(#{1,6}) +(.+?) *$/.exec(line);
    if (match) found.push({ level: match[1].length, text: match[2] });
  }
  return found;
}

module.exports = { headings };
