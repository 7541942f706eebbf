import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fromEnv } from '../src/env.js';
import { ConfigError, load } from '../src/load.js';
import { merge } from '../src/merge.js';

function configFile(t, text) {
  const dir = mkdtempSync(join(tmpdir(), 'config-'));
  t.after(() => rmSync(dir, { recursive: true }));
  const file = join(dir, 'config.json');
  writeFileSync(file, text);
  return file;
}

test('later layers win', () => {
  assert.deepEqual(merge({ a: 1, b: 2 }, { b: 3 }), { a: 1, b: 3 });
});

test('arrays are replaced', () => {
  assert.deepEqual(merge({ list: [1, 2] }, { list: [3] }), { list: [3] });
});

test('sections are merged', () => {
  assert.deepEqual(merge({ log: { level: 'info', json: true } }, { log: { level: 'debug' } }), {
    log: { level: 'debug', json: true },
  });
});

test('layers are not modified', () => {
  const base = { log: { level: 'info' } };
  merge(base, { log: { level: 'debug' } });
  assert.equal(base.log.level, 'info');
});

test('environment names become paths', () => {
  assert.deepEqual(fromEnv({ APP_DB__PORT: '6000', HOME: '/home/me' }), { db: { port: 6000 } });
});

test('environment booleans', () => {
  assert.equal(fromEnv({ APP_DEBUG: 'true' }).debug, true);
  assert.equal(fromEnv({ APP_DEBUG: 'yes' }).debug, true);
  assert.equal(fromEnv({ APP_DEBUG: 'no' }).debug, false);
});

test('a missing file leaves the defaults', () => {
  assert.equal(load('no-such-file.json', {}).db.port, 5432);
});

test('a broken file is an error', (t) => {
  const file = configFile(t, '{ nope');
  assert.throws(() => load(file, {}), ConfigError);
});

test('file and environment each override one setting', (t) => {
  const file = configFile(t, '{ "db": { "pool": { "max": 50 } } }');
  const { db } = load(file, { APP_DB__PORT: '6000' });
  assert.equal(db.host, 'localhost');
  assert.equal(db.port, 6000);
  assert.equal(db.pool.min, 1);
  assert.equal(db.pool.max, 50);
});
