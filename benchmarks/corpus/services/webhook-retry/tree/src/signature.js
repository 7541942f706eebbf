'use strict';

const crypto = require('node:crypto');

const TOLERANCE_S = 300;

function digest(secret, timestamp, body) {
  return crypto.createHmac('sha256', secret).update(`${timestamp}.${body}`).digest('hex');
}

function sign(secret, body, nowMs) {
  const timestamp = Math.floor(nowMs / 1000);
  return `t=${timestamp},v1=${digest(secret, timestamp, body)}`;
}

function verify(secret, body, header, nowMs) {
  const match = /^t=(\d+),v1=([0-9a-f]{64})$/.exec(header || '');
  if (!match) return false;
  const timestamp = Number(match[1]);
  if (Math.abs(nowMs / 1000 - timestamp) > TOLERANCE_S) return false;
  const expected = Buffer.from(digest(secret, timestamp, body));
  return crypto.timingSafeEqual(expected, Buffer.from(match[2]));
}

module.exports = { sign, verify };
