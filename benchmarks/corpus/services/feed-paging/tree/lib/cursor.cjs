'use strict';

class CursorError extends Error {}

function encodeCursor(post) {
  return Buffer.from(JSON.stringify({ t: post.createdAt })).toString('base64url');
}

function decodeCursor(text) {
  let data;
  try {
    data = JSON.parse(Buffer.from(text, 'base64url').toString());
  } catch {
    throw new CursorError('malformed cursor');
  }
  if (!data || !Number.isInteger(data.t)) {
    throw new CursorError('malformed cursor');
  }
  return { createdAt: data.t };
}

module.exports = { CursorError, encodeCursor, decodeCursor };
