import test from 'node:test';
import assert from 'node:assert/strict';
import { getPage } from '../lib/feed.mjs';
import { PostStore } from '../lib/store.mjs';

for (const limit of [1, 2, 3, 5]) {
  test(`an import is paged in full, ${limit} at a time, by two readers`, () => {
    const store = new PostStore();
    for (let i = 0; i < 9; i++) store.add({ author: 'a', text: 'x', createdAt: 1000 });
    const seen = [];
    let cursor;
    do {
      const page = getPage(store, { limit, cursor });
      getPage(store, { limit: 7 });
      assert.ok(page.items.length <= limit);
      seen.push(...page.items.map((item) => item.id));
      cursor = page.nextCursor;
    } while (cursor && seen.length < 50);
    assert.deepEqual(seen, [9, 8, 7, 6, 5, 4, 3, 2, 1]);
  });
}
