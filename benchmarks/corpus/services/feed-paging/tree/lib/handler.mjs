import { CursorError } from './cursor.cjs';
import { getPage } from './feed.mjs';

class BadRequest extends Error {}

function parseLimit(raw) {
  if (raw === null) return undefined;
  if (!/^[1-9]\d*$/.test(raw)) throw new BadRequest('limit must be a positive integer');
  return Number(raw);
}

function problem(status, error) {
  return { status, headers: {}, body: { error } };
}

function nextLink(url, cursor) {
  const params = new URLSearchParams(url.searchParams);
  params.set('cursor', cursor);
  return `<${url.pathname}?${params}>; rel="next"`;
}

/** Framework-neutral handler for GET /feed. */
export function createHandler(store) {
  return function handle(request) {
    const url = new URL(request.url, 'http://feed.invalid');
    if (url.pathname !== '/feed') return problem(404, 'not found');
    if (request.method !== 'GET') return problem(405, 'method not allowed');
    if (!request.user) return problem(401, 'sign in first');

    let page;
    try {
      page = getPage(store, {
        viewer: request.user,
        tag: url.searchParams.get('tag'),
        cursor: url.searchParams.get('cursor'),
        limit: parseLimit(url.searchParams.get('limit')),
      });
    } catch (error) {
      if (error instanceof BadRequest || error instanceof CursorError) {
        return problem(400, error.message);
      }
      throw error;
    }

    const headers = { 'cache-control': 'private, no-store' };
    if (page.nextCursor) headers.link = nextLink(url, page.nextCursor);
    return { status: 200, headers, body: page };
  };
}
