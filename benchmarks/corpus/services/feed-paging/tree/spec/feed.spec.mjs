import test from 'node:test';
import assert from 'node:assert';
import { getPage } from '../lib/feed.mjs';
import { T0, ids, storeWith, walk } from './support.mjs';

test('newest posts come first', () => {
  assert.deepStrictEqual(ids(getPage(storeWith([2, 0, 5]))), [3, 1, 2]);
});

test('the last page has no cursor', () => {
  assert.strictEqual(getPage(storeWith([0, 1]), { limit: 2 }).nextCursor, null);
});

test('the page size is capped', () => {
  const store = storeWith([...Array(80).keys()]);
  assert.strictEqual(getPage(store, { limit: 500 }).items.length, 50);
});

test('walks the whole feed', () => {
  assert.deepStrictEqual(walk(storeWith([0, 1, 2, 3, 4]), { limit: 2 }), [5, 4, 3, 2, 1]);
});

test('walks posts that share a timestamp', () => {
  assert.deepStrictEqual(walk(storeWith([0, 1, 1, 1, 2]), { limit: 2 }), [5, 4, 3, 2, 1]);
});

test('a new post does not shift the next page', () => {
  const store = storeWith([0, 1, 2, 3]);
  const first = getPage(store, { limit: 2 });
  store.add({ author: 'heron', text: 'late', createdAt: T0 + 600000 });
  assert.deepStrictEqual(ids(getPage(store, { limit: 2, cursor: first.nextCursor })), [2, 1]);
});

test('deleted posts are hidden', () => {
  const store = storeWith([0, 1, 2]);
  store.remove(2);
  assert.deepStrictEqual(ids(getPage(store)), [3, 1]);
});

test('muted authors are hidden from that viewer only', () => {
  const store = storeWith([0, 1, 2]);
  store.mute('wren', 'heron');
  assert.deepStrictEqual(ids(getPage(store, { viewer: 'wren' })), [2]);
  assert.deepStrictEqual(ids(getPage(store, { viewer: 'stoat' })), [3, 2, 1]);
});

test('filters by tag in any case', () => {
  const store = storeWith([0]);
  store.add({ author: 'otter', text: 'hi', createdAt: T0, tags: ['News'] });
  assert.deepStrictEqual(ids(getPage(store, { tag: 'NEWS' })), [2]);
});
