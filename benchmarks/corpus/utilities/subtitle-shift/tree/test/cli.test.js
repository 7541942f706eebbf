'use strict';

const { describe, it } = require('node:test');
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { convert } = require('../lib/cli');

const FILM = path.join(__dirname, 'data', 'harbour.srt');

describe('convert', () => {
  it('round-trips a file', () => {
    assert.equal(convert([FILM]), fs.readFileSync(FILM, 'utf8'));
  });

  it('writes WebVTT', () => {
    assert.match(convert(['--vtt', FILM]), /^WEBVTT\n\n00:00:00\.500 --> 00:00:01\.500\n/);
  });

  it('drops cues shifted off the start and renumbers the rest', () => {
    assert.equal(
      convert(['--by=-3s', FILM]),
      '1\n00:00:00,000 --> 00:00:01,000\nIs the ferry late?\n\n' +
        '2\n00:00:03,000 --> 00:00:05,250\nIt always is.\n',
    );
  });

  it('needs a file', () => {
    assert.throws(() => convert(['--by=1s']), /usage/);
  });
});
