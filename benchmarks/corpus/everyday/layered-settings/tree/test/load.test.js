import test from 'node:test';
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { load, SettingsError } from '../src/load.js';

const dir = fileURLToPath(new URL('./fixtures', import.meta.url));

test('defaults alone', async () => {
  const settings = await load(dir);
  assert.equal(settings.port, 3000);
  assert.equal(settings.debug, true);
});

test('production is laid over the defaults', async () => {
  assert.deepEqual(await load(dir, 'production'), {
    port: 3000,
    debug: false,
    db: { host: 'db.internal', port: 5432, pool: { min: 1, max: 40 } },
  });
});

test('the environment wins', async () => {
  const settings = await load(dir, 'production', { APP_PORT: '8080', HOME: '/home/app' });
  assert.equal(settings.port, 8080);
  assert.equal(settings.home, undefined);
});

test('a missing stage is an error', async () => {
  await assert.rejects(load(dir, 'staging'), SettingsError);
});

test('a broken file is named', async () => {
  await assert.rejects(load(dir, 'broken'), /broken\.json/);
});
