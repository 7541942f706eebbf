'use strict';

const assert = require('node:assert');
const { describe, it } = require('node:test');
const { headings } = require('../lib/headings');
const { Slugger } = require('../lib/slugger');

describe('headings', () => {
  it('reads level and text', () => {
    assert.deepStrictEqual(headings('## Two  '), [{ level: 2, text: 'Two' }]);
  });

  it('needs a space after the hashes', () => {
    assert.deepStrictEqual(headings('#hashtag'), []);
  });

  it('ignores fenced code', () => {
    assert.deepStrictEqual(headings('```sh\n# run it\n```\n# After'), [{ level: 1, text: 'After' }]);
  });
});

describe('Slugger', () => {
  it('lowers the case and joins words', () => {
    assert.strictEqual(new Slugger().slug('Getting Started'), 'getting-started');
  });

  it('drops punctuation', () => {
    assert.strictEqual(new Slugger().slug("What's new?"), 'whats-new');
  });

  it('numbers repeats', () => {
    const slugger = new Slugger();
    assert.strictEqual(slugger.slug('Usage'), 'usage');
    assert.strictEqual(slugger.slug('Usage'), 'usage-1');
    assert.strictEqual(slugger.slug('Usage'), 'usage-2');
  });
});
