import test from 'node:test';
import assert from 'node:assert/strict';
import { checkFolder } from '../src/check.js';
import { main } from '../src/cli.js';
import { site } from '../support/site.js';

test('a missing file is reported', (t) => {
  const root = site(t, { 'index.md': '[gone](gone.md)' });
  assert.deepEqual(checkFolder(root).problems, [
    { file: 'index.md', line: 1, target: 'gone.md', reason: 'missing file' },
  ]);
});

test('a missing anchor is reported', (t) => {
  const root = site(t, { 'index.md': '# Top\n[x](#bottom)' });
  assert.equal(checkFolder(root).problems[0].reason, 'missing anchor');
});

test('a leading slash means the root folder', (t) => {
  const root = site(t, { 'a/b.md': '[home](/index.md)', 'index.md': '' });
  assert.deepEqual(checkFolder(root).problems, []);
});

test('external links are left alone', (t) => {
  const root = site(t, { 'index.md': '[x](https://example.com/x)' });
  assert.equal(checkFolder(root).checked, 0);
});

test('a link may point at a later heading of the same name', (t) => {
  const root = site(t, {
    'index.md': '[serve](cli.md#options-1)\n[watch](cli.md#options-2)',
    'cli.md': '## Options\n## Options\n## Options',
  });
  assert.deepEqual(checkFolder(root).problems, []);
});

test('cli lists problems and exits 1', (t) => {
  const out = [];
  const root = site(t, { 'index.md': '[gone](gone.md)' });
  assert.equal(main([root], (line) => out.push(line)), 1);
  assert.deepEqual(out, ['index.md:1: missing file: gone.md', '1 checked, 1 broken']);
});

test('cli honours --ignore', (t) => {
  const root = site(t, { 'index.md': '[api](api/index.md)' });
  assert.equal(main(['--ignore', 'api/', root], () => {}), 0);
});

test('cli needs a folder', () => {
  assert.equal(main([], () => {}), 2);
});
