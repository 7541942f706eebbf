import { readFileSync } from 'node:fs';
import { defaults } from './defaults.js';
import { fromEnv } from './env.js';
import { merge } from './merge.js';

export class ConfigError extends Error {
  name = 'ConfigError';
}

function readLayer(file) {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch (error) {
    if (error.code === 'ENOENT') return {};
    throw new ConfigError(`cannot read ${file}`, { cause: error });
  }
}

export function load(file, env = process.env) {
  return merge(defaults, readLayer(file), fromEnv(env));
}
