'use strict';

const fs = require('node:fs');
const path = require('node:path');

const TAGS = ['TODO', 'FIXME', 'HACK'];
const COMMENT = new RegExp(`(?://|#|/\\*|<!--)\\s*(${TAGS.join('|')})\\b(?:\\(([^)]*)\\))?:?\\s*(.*)$`);
const DATE = /^\d{4}-\d{2}-\d{2}$/;
const EXTENSIONS = new Set(['.js', '.mjs', '.cjs', '.ts', '.py', '.sh', '.css', '.html']);
const SKIPPED = new Set(['node_modules', 'dist', 'vendor']);

function parseMeta(raw = '') {
  const meta = { owner: null, due: null };
  const value = raw.trim();
  if (DATE.test(value)) meta.due = value;
  else if (value) meta.owner = value.replace(/^@/, '');
  return meta;
}

/** The item on one line of source, or null. */
function parseLine(line) {
  const match = COMMENT.exec(line);
  if (!match) return null;
  const text = match[3].replace(/\s*(\*\/|-->)\s*$/, '').trim();
  return { tag: match[1], ...parseMeta(match[2]), text };
}

function scanText(source, file) {
  const items = [];
  source.split(/\r?\n/).forEach((line, index) => {
    const item = parseLine(line);
    if (item) items.push({ file, line: index + 1, ...item });
  });
  return items;
}

function scanFolder(root, folder = '') {
  const entries = fs.readdirSync(path.join(root, folder), { withFileTypes: true });
  entries.sort((a, b) => a.name.localeCompare(b.name));
  const items = [];
  for (const entry of entries) {
    if (entry.name.startsWith('.') || SKIPPED.has(entry.name)) continue;
    const file = path.posix.join(folder, entry.name);
    if (entry.isDirectory()) {
      items.push(...scanFolder(root, file));
    } else if (EXTENSIONS.has(path.extname(file))) {
      items.push(...scanText(fs.readFileSync(path.join(root, file), 'utf8'), file));
    }
  }
  return items;
}

module.exports = { parseLine, scanText, scanFolder };
