'use strict';

const fs = require('node:fs/promises');
const { headings } = require('./headings');
const { Slugger } = require('./slugger');

const MARKED = /<!-- toc -->[^]*?<!-- \/toc -->/;

function toc(markdown) {
  const slugger = new Slugger();
  return headings(markdown)
    .map(({ level, text }) => `${'  '.repeat(level - 1)}* [${text}](#${slugger.slug(text)})\n`)
    .join('');
}

async function updateFile(file) {
  const markdown = await fs.readFile(file, 'utf8');
  if (!MARKED.test(markdown)) throw new Error(`${file} has no toc markers`);
  await fs.writeFile(file, markdown.replace(MARKED, () => `<!-- toc -->\n${toc(markdown)}<!-- /toc -->`));
}

module.exports = { toc, updateFile };
