import test from 'node:test';
import assert from 'node:assert/strict';
import { anchors, links, slugify } from '../src/markdown.js';

test('slugs are lower case with dashes', () => {
  assert.equal(slugify('Getting Started'), 'getting-started');
});

test('slugs drop punctuation', () => {
  assert.equal(slugify('What is new?'), 'what-is-new');
});

test('slugs keep accented letters', () => {
  assert.equal(slugify('Café menu'), 'café-menu');
});

test('headings and html anchors are collected', () => {
  assert.deepEqual(anchors('# Intro\n<a id="legacy"></a>\n## Usage ##'), ['intro', 'legacy', 'usage']);
});

test('comments in fenced code are not headings', () => {
  assert.deepEqual(anchors('# Intro\n~~~\n# install\n~~~'), ['intro']);
});

test('repeated headings are numbered', () => {
  const page = '# Build\n## Options\n# Serve\n## Options';
  assert.deepEqual(anchors(page), ['build', 'options', 'serve', 'options-1']);
});

test('links carry their line number', () => {
  assert.deepEqual(links('intro\n[a](a.md "Title")\n[b]: b.md'), [
    { target: 'a.md', line: 2 },
    { target: 'b.md', line: 3 },
  ]);
});

test('links in code spans are not links', () => {
  assert.deepEqual(links('write `[a](a.md)` like so'), []);
});
