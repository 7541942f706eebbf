import fs from 'node:fs';
import path from 'node:path';
import { anchors, links } from './markdown.js';

const EXTERNAL = /^([a-z][a-z0-9+.-]*:|\/\/)/i;

function markdownFiles(dir) {
  const files = [];
  for (const entry of fs.readdirSync(dir, { withFileTypes: true })) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    const full = path.join(dir, entry.name);
    if (entry.isDirectory()) files.push(...markdownFiles(full));
    else if (entry.name.endsWith('.md')) files.push(full);
  }
  return files.sort();
}

function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function problemWith(root, file, target) {
  const [location, fragment] = target.split('#').map(decode);
  const base = location.startsWith('/') ? root : path.dirname(file);
  const destination = location ? path.join(base, location) : file;
  if (!fs.existsSync(destination)) return 'missing file';
  if (!fragment || !destination.endsWith('.md')) return null;
  const known = anchors(fs.readFileSync(destination, 'utf8'));
  return known.includes(fragment) ? null : 'missing anchor';
}

/**
 * Checks every local link under `root`.
 * Targets that start with one of the `ignore` prefixes are not counted.
 */
export function checkFolder(root, { ignore = [] } = {}) {
  const problems = [];
  let checked = 0;
  for (const file of markdownFiles(root)) {
    for (const { target, line } of links(fs.readFileSync(file, 'utf8'))) {
      if (EXTERNAL.test(target)) continue;
      if (ignore.some((prefix) => target.startsWith(prefix))) continue;
      checked += 1;
      const reason = problemWith(root, file, target);
      if (reason) {
        problems.push({ file: path.relative(root, file), line, target, reason });
      }
    }
  }
  return { checked, problems };
}
