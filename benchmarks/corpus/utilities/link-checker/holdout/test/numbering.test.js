import test from 'node:test';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { anchors } from '../src/markdown.js';
import { checkFolder } from '../src/check.js';

test('each heading has its own counter', () => {
  assert.deepEqual(anchors('# A\n# B\n# A\n# B\n# A\n# A'), ['a', 'b', 'a-1', 'b-1', 'a-2', 'a-3']);
});

test('a number past the last repeat is broken', (t) => {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'site-'));
  t.after(() => fs.rmSync(root, { recursive: true }));
  fs.writeFileSync(path.join(root, 'a.md'), '# Notes\n# Notes\n[a](#notes-1) [b](#notes-2)');
  assert.deepEqual(checkFolder(root).problems.map((p) => p.target), ['#notes-2']);
});
