'use strict';

const assert = require('node:assert');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');
const { toc, updateFile } = require('../lib/toc');

const fixture = (name) => fs.readFileSync(path.join(__dirname, 'fixtures', name), 'utf8');

test('the guide', () => {
  assert.strictEqual(toc(fixture('guide.md')), fixture('guide.toc.md'));
});

test('updateFile fills in the markers', async () => {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'toc-'));
  const file = path.join(dir, 'README.md');
  fs.writeFileSync(file, '<!-- toc -->old<!-- /toc -->\n# Hi\n');
  await updateFile(file);
  assert.strictEqual(fs.readFileSync(file, 'utf8'), '<!-- toc -->\n* [Hi](#hi)\n<!-- /toc -->\n# Hi\n');
  fs.rmSync(dir, { recursive: true });
});

test('updateFile needs markers', async () => {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'toc-'));
  const file = path.join(dir, 'README.md');
  fs.writeFileSync(file, '# Hi\n');
  await assert.rejects(updateFile(file), /no toc markers/);
  fs.rmSync(dir, { recursive: true });
});
