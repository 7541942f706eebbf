import { getPage } from '../lib/feed.mjs';
import { PostStore } from '../lib/store.mjs';

export const T0 = Date.UTC(2024, 0, 1);

/** One post for each offset in minutes; ids count up from 1. */
export function storeWith(minutes) {
  const store = new PostStore();
  minutes.forEach((minute, i) => {
    store.add({ author: i % 2 ? 'otter' : 'heron', text: `post ${i + 1}`, createdAt: T0 + minute * 60000 });
  });
  return store;
}

export const ids = (page) => page.items.map((item) => item.id);

export function walk(store, options) {
  const seen = [];
  let cursor;
  do {
    const page = getPage(store, { ...options, cursor });
    seen.push(...ids(page));
    cursor = page.nextCursor;
  } while (cursor && seen.length < 500);
  return seen;
}
