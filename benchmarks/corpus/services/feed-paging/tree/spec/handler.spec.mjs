import test from 'node:test';
import assert from 'node:assert';
import { createHandler } from '../lib/handler.mjs';
import { ids, storeWith } from './support.mjs';

test('needs a signed-in user', () => {
  const handle = createHandler(storeWith([0, 1, 2]));
  const response = handle({ method: 'GET', url: '/feed' });
  assert.strictEqual(response.status, 401);
});

test('only answers GET', () => {
  const handle = createHandler(storeWith([0, 1, 2]));
  const response = handle({ method: 'POST', url: '/feed', user: 'wren' });
  assert.strictEqual(response.status, 405);
});

test('rejects a zero limit', () => {
  const handle = createHandler(storeWith([0, 1, 2]));
  const response = handle({ method: 'GET', url: '/feed?limit=0', user: 'wren' });
  assert.strictEqual(response.status, 400);
});

test('rejects a broken cursor', () => {
  const handle = createHandler(storeWith([0, 1, 2]));
  const response = handle({ method: 'GET', url: '/feed?cursor=zzz', user: 'wren' });
  assert.strictEqual(response.status, 400);
  assert.strictEqual(response.body.error, 'malformed cursor');
});

test('links to the next page', () => {
  const handle = createHandler(storeWith([0, 1, 2]));
  const response = handle({ method: 'GET', url: '/feed?limit=2', user: 'wren' });
  assert.deepStrictEqual(ids(response.body), [3, 2]);
  assert.strictEqual(response.headers.link, `</feed?limit=2&cursor=${response.body.nextCursor}>; rel="next"`);
});
