import { decodeCursor, encodeCursor } from './cursor.cjs';

export const DEFAULT_LIMIT = 20;
export const MAX_LIMIT = 50;

function present(post) {
  return {
    id: post.id,
    author: post.author,
    text: post.text,
    createdAt: new Date(post.createdAt).toISOString(),
  };
}

export function getPage(store, { viewer, tag, cursor, limit = DEFAULT_LIMIT } = {}) {
  const size = Math.min(limit, MAX_LIMIT);
  let posts = store.visibleTo(viewer, { tag });
  if (cursor) {
    const after = decodeCursor(cursor);
    posts = posts.filter((post) => post.createdAt < after.createdAt);
  }
  const page = posts.slice(0, size);
  return {
    items: page.map(present),
    nextCursor: posts.length > page.length ? encodeCursor(page.at(-1)) : null,
  };
}
