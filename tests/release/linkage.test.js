'use strict';
// Usage: node linkage.test.js INJECTOR_LIBRARY

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { binary, execute, expectExit } = require('../e2e/harness.js');

const injectorPath = process.argv[2];

/** The shared objects that glibc consists of. */
const GLIBC_LIBRARY = /^(lib(c|m|dl|pthread|rt)|ld-linux[\w-]*)\.so\.\d+$/;

/** @param {string} elfPath */
function assertNeedsOnlyGlibc(elfPath) {
  const result = execute('readelf', ['--dynamic', elfPath], { env: { LC_ALL: 'C' } });
  expectExit(result, 0, /\[libc\.so\.6\]/);
  const neededLibraries = [...result.stdout.matchAll(/\(NEEDED\).*\[(.*)\]/g)].map((match) => match[1]);
  assert.deepEqual(
    neededLibraries.filter((name) => !GLIBC_LIBRARY.test(name)),
    [],
  );
}

test('the binary needs only the C library', () => assertNeedsOnlyGlibc(binary));

test('the injector library embedded in the binary needs only the C library', () => {
  assert.ok(
    fs.readFileSync(binary).includes(fs.readFileSync(injectorPath)),
    `${binary} does not embed ${injectorPath}`,
  );
  assertNeedsOnlyGlibc(injectorPath);
});
