'use strict';

const STAMP = /^(\d{2,}):([0-5]\d):([0-5]\d)[,.](\d{3})$/;
const OFFSET = /^([+-]?\d+(?:\.\d+)?)(ms|s|m)?$/;
const UNITS = { ms: 1, s: 1000, m: 60000 };

function parseStamp(text) {
  const match = STAMP.exec(text.trim());
  if (!match) throw new SyntaxError(`bad timestamp: ${text}`);
  const [hours, minutes, seconds, millis] = match.slice(1).map(Number);
  return ((hours * 60 + minutes) * 60 + seconds) * 1000 + millis;
}

function pad(value, width) {
  return String(value).padStart(width, '0');
}

function formatStamp(ms, separator = ',') {
  const hours = Math.floor(ms / 3600000);
  const minutes = Math.floor(ms / 60000) % 60;
  const seconds = Math.floor(ms / 1000) % 60;
  return `${pad(hours, 2)}:${pad(minutes, 2)}:${pad(seconds, 2)}${separator}${pad(ms % 1000, 3)}`;
}

function parseOffset(text) {
  const match = OFFSET.exec(text);
  if (!match) throw new SyntaxError(`bad offset: ${text}`);
  return Math.round(Number(match[1]) * UNITS[match[2] || 's']);
}

module.exports = { parseStamp, formatStamp, parseOffset };
