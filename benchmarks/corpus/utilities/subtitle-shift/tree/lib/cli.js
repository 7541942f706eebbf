#!/usr/bin/env node
'use strict';

const fs = require('node:fs');
const { parseArgs } = require('node:util');
const { parse, toSrt, toVtt } = require('./srt');
const { shift, retime } = require('./shift');
const { parseOffset } = require('./time');

const OPTIONS = {
  by: { type: 'string' },
  fps: { type: 'string' },
  vtt: { type: 'boolean' },
};

function readText(file) {
  const bytes = fs.readFileSync(file);
  if (bytes[0] === 0xff && bytes[1] === 0xfe) {
    return bytes.toString('utf16le');
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    // Older subtitle files are usually Latin-1.
    return bytes.toString('latin1');
  }
}

function convert(args) {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (positionals.length !== 1) {
    throw new Error('usage: subtitle-shift [--by=OFFSET] [--fps=FROM:TO] [--vtt] FILE');
  }
  let cues = parse(readText(positionals[0]));
  if (values.fps) {
    const [from, to] = values.fps.split(':').map(Number);
    cues = retime(cues, from, to);
  }
  if (values.by) {
    cues = shift(cues, parseOffset(values.by));
  }
  return values.vtt ? toVtt(cues) : toSrt(cues);
}

function main(args) {
  try {
    process.stdout.write(convert(args));
    return 0;
  } catch (error) {
    process.stderr.write(`subtitle-shift: ${error.message}\n`);
    return 1;
  }
}

if (require.main === module) {
  process.exitCode = main(process.argv.slice(2));
}

module.exports = { convert, main };
