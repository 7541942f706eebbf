#!/usr/bin/env node
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { checkFolder } from './check.js';

const USAGE = 'usage: link-checker [--json] [--ignore PREFIX] DIR';
const OPTIONS = {
  json: { type: 'boolean' },
  ignore: { type: 'string', multiple: true },
};

export function main(args, print = console.log) {
  let parsed;
  try {
    parsed = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch {
    print(USAGE);
    return 2;
  }
  const [dir] = parsed.positionals;
  if (!dir || !fs.existsSync(dir)) {
    print(USAGE);
    return 2;
  }
  const result = checkFolder(dir, { ignore: parsed.values.ignore });
  if (parsed.values.json) {
    print(JSON.stringify(result));
  } else {
    for (const { file, line, reason, target } of result.problems) {
      print(`${file}:${line}: ${reason}: ${target}`);
    }
    print(`${result.checked} checked, ${result.problems.length} broken`);
  }
  return result.problems.length ? 1 : 0;
}

if (process.argv[1] && fs.realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  process.exitCode = main(process.argv.slice(2));
}
