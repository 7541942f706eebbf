import test from 'node:test';
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { run } from '../src/cli.mjs';
import { byOwner, isOverdue, render } from '../src/report.mjs';

const SHOP = fileURLToPath(new URL('../fixtures/shop', import.meta.url));
const item = (extra) => ({ file: 'a.js', line: 1, tag: 'TODO', owner: null, due: null, text: 'x', ...extra });

test('overdue starts the day after the due date', () => {
  assert.equal(isOverdue(item({ due: '2024-03-01' }), '2024-03-01'), false);
  assert.equal(isOverdue(item({ due: '2024-03-01' }), '2024-03-02'), true);
});

test('unassigned items come last', () => {
  const groups = byOwner([item(), item({ owner: 'web' }), item({ owner: 'data' })]);
  assert.deepEqual(groups.map(([owner]) => owner), ['data', 'web', 'unassigned']);
});

test('overdue items are marked', () => {
  assert.equal(render([item({ due: '2024-01-01' })], '2024-02-01'), 'unassigned (1)\n  a.js:1 TODO x (OVERDUE 2024-01-01)');
});

test('an empty report says so', () => {
  assert.equal(render([], '2024-02-01'), 'Nothing to do.');
});

test('vendored code is not scanned', () => {
  const files = JSON.parse(run(['--json', SHOP]).output).map((found) => found.file);
  assert.deepEqual(files, ['deploy.sh', 'theme.css']);
});

test('--fail-overdue passes before the date', () => {
  assert.equal(run(['--fail-overdue', '--today', '2024-02-01', SHOP]).code, 0);
});

test('--fail-overdue fails after the date', () => {
  assert.equal(run(['--fail-overdue', '--today', '2024-04-01', SHOP]).code, 1);
});
