'use strict';

const { parseStamp, formatStamp } = require('./time');

function parseBlock(block) {
  const lines = block.split('\n');
  if (/^\d+$/.test(lines[0].trim())) lines.shift();
  const timing = lines.shift() || '';
  const [from, to] = timing.split('-->');
  if (to === undefined) throw new SyntaxError(`bad timing line: ${timing}`);
  return { start: parseStamp(from), end: parseStamp(to), text: lines.join('\n') };
}

/** Reads SubRip text into cues of { start, end, text }, with times in milliseconds. */
function parse(source) {
  return source
    .replace(/^\uFEFF/, '')
    .replace(/\r\n/g, '\n')
    .split(/\n{2,}/)
    .map((block) => block.trim())
    .filter(Boolean)
    .map(parseBlock);
}

function timingLine(cue, separator) {
  return `${formatStamp(cue.start, separator)} --> ${formatStamp(cue.end, separator)}`;
}

function toSrt(cues) {
  return cues
    .map((cue, index) => `${index + 1}\n${timingLine(cue, ',')}\n${cue.text}\n`)
    .join('\n');
}

function toVtt(cues) {
  const blocks = cues.map((cue) => `${timingLine(cue, '.')}\n${cue.text}\n`);
  return ['WEBVTT\n', ...blocks].join('\n');
}

module.exports = { parse, toSrt, toVtt };
