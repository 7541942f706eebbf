import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fromEnv } from './env.js';
import { merge } from './merge.js';

export class SettingsError extends Error {}

async function readLayer(dir, name) {
  try {
    return JSON.parse(await readFile(join(dir, `${name}.json`), 'utf8'));
  } catch (error) {
    throw new SettingsError(`cannot read ${name}.json`, { cause: error });
  }
}

export async function load(dir, stage, env = {}) {
  const layers = [await readLayer(dir, 'default')];
  if (stage) layers.push(await readLayer(dir, stage));
  layers.push(fromEnv(env));
  return layers.reduce((all, layer) => merge(all, layer), {});
}
