#!/usr/bin/env node
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { isOverdue, render, toCsv } from './report.mjs';
import { scanFolder } from './scan.cjs';

const OPTIONS = {
  json: { type: 'boolean' },
  csv: { type: 'boolean' },
  today: { type: 'string' },
  'fail-overdue': { type: 'boolean' },
};

function format(items, values, today) {
  if (values.json) return JSON.stringify(items, null, 2);
  if (values.csv) return toCsv(items);
  return render(items, today);
}

/** Runs the command and returns its exit code and output. */
export function run(args) {
  let parsed;
  try {
    parsed = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    return { code: 2, output: error.message };
  }
  const { values, positionals } = parsed;
  const root = positionals[0] ?? '.';
  if (!fs.existsSync(root)) {
    return { code: 2, output: `no such folder: ${root}` };
  }
  const today = values.today ?? new Date().toISOString().slice(0, 10);
  if (Number.isNaN(Date.parse(today))) {
    return { code: 2, output: `not a date: ${today}` };
  }
  const items = scanFolder(root);
  const late = items.some((item) => isOverdue(item, today));
  return {
    code: values['fail-overdue'] && late ? 1 : 0,
    output: format(items, values, today),
  };
}

if (process.argv[1] && fs.realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const { code, output } = run(process.argv.slice(2));
  console.log(output);
  process.exitCode = code;
}
