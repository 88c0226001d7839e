'use strict';
// Writes to one file are not queued, so an earlier one can be renamed over a later one.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { promisify } = require('node:util');

const write = promisify(require(`write-file-atomic-${process.env.RELEASE}`));

test('keeps the later of two writes', async () => {
  const first = write('state.txt', 'old', {});
  await sleep(10);
  await Promise.all([first, write('state.txt', 'new', {})]);
  assert.equal(fs.readFileSync('state.txt', 'utf8'), 'new');
});
