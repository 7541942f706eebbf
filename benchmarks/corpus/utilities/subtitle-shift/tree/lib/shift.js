'use strict';

/** Moves every cue by `offset` milliseconds. The input is left as it is. */
function shift(cues, offset) {
  return cues.map((cue) => ({ ...cue, start: cue.start + offset, end: cue.end + offset }));
}

/** Retimes cues made for one frame rate so that they fit another. */
function retime(cues, fromFps, toFps) {
  if (!(fromFps > 0 && toFps > 0)) {
    throw new RangeError('frame rates must be positive');
  }
  const ratio = fromFps / toFps;
  return cues.map((cue) => ({
    ...cue,
    start: Math.round(cue.start * ratio),
    end: Math.round(cue.end * ratio),
  }));
}

module.exports = { shift, retime };
