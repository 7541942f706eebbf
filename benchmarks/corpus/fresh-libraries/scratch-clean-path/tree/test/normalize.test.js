'use strict';

const test = require('node:test');
const assert = require('node:assert/strict');
const { normalize } = require('../src/normalize');

test('collapses slashes and dots', () => {
  assert.equal(normalize('assets//img/./logo.png'), 'assets/img/logo.png');
  assert.equal(normalize('/var/log/'), '/var/log');
});

test('resolves parent segments', () => {
  assert.equal(normalize('/srv/app/../data'), '/srv/data');
  assert.equal(normalize('docs/..'), '.');
});

test('stops at the root', () => {
  assert.equal(normalize('/../etc'), '/etc');
});

test('keeps leading parents of a relative path', () => {
  assert.equal(normalize('lib/../../../shared/util'), '../../shared/util');
});
