'use strict';
// Includes point one way.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { root } = require('./harness.js');

/** @param {string} file */
const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');

/** The project's own headers that each C++ file includes, by paths below sim/. */
const includes = new Map(
  fs
    .readdirSync(path.join(root, 'sim'), { recursive: true })
    .filter((file) => /\.[ch]pp$/.test(file))
    .map((file) => [file, read(`sim/${file}`).match(/(?<=^#include ").*(?=")/gm) ?? []]),
);

test('each layer includes only itself and those below it in docs/architecture.md', () => {
  const table = /^## Layers$([^]*?)^## /m.exec(read('docs/architecture.md'))[1];
  const layers = table.match(/(?<=^\| `)\w+/gm);
  const depthOf = (file) => layers.indexOf(file.split('/')[0]);
  assert.ok(includes.size > 100);
  for (const [file, headers] of includes) {
    for (const header of headers) {
      assert.ok(depthOf(file) >= 0 && depthOf(header) >= depthOf(file), `${file} includes ${header}`);
    }
  }
});

test('no header includes itself, however indirectly', () => {
  const cleared = new Set();
  const visit = (file, trail) => {
    assert.ok(!trail.includes(file), [...trail, file].join(' includes '));
    if (!cleared.has(file)) for (const header of includes.get(file)) visit(header, [...trail, file]);
    cleared.add(file);
  };
  for (const file of includes.keys()) visit(file, []);
});
