'use strict';
// Two calls that share a missing parent both create it, and the loser gives up with EEXIST.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { promisify } = require('node:util');

// Both releases are from the time when this lived in `path`.
path.exists = fs.exists;
const mkdirp = promisify(require(`mkdirp-${process.env.RELEASE}`).mkdirp);

test('makes two folders under one new parent at once', async () => {
  const folders = ['parent/a', 'parent/b'].map((name) => path.resolve(name));
  await Promise.all(folders.map((folder) => mkdirp(folder, 0o755)));
  assert.deepEqual(fs.readdirSync('parent'), ['a', 'b']);
});
