'use strict';
// The stand-ins against the real runners, test by test.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { execute, report } = require('../e2e/harness.js');

const launch = { cwd: __dirname };

/** @param {string} file */
const explored = (file) => report(['explore', file, '--seeds', '5'], launch).tests;

test('each node:test sample ends as it does under node --test', () => {
  const args = ['--test', '--test-reporter=./samples/reporter.js', 'samples/node.js'];
  const lines = execute(process.execPath, args, launch).stdout.trim().split('\n');
  const real = lines.map((line) => JSON.parse(line));
  const suiteResults = new Map(real.filter(([, , isSuite]) => isSuite));
  const getParent = (name) => name.split(' > ').slice(0, -1).join(' > ');
  const hasChildren = (suite) => real.some(([name]) => getParent(name) === suite);
  // loopsim explores a subtest as part of its parent, and lists a suite only if the suite declares no test.
  const expected = real
    .filter(([name]) => getParent(name) === '' || suiteResults.has(getParent(name)))
    .filter(([name, , isSuite]) => !isSuite || !hasChildren(name))
    // The real runner blames the suite for a hook that fails after its tests.
    .map(
      ([name, result]) =>
        `${name}: ${name === 'a failing after > fails its test' ? suiteResults.get(getParent(name)) : result}`,
    );
  assert.deepEqual(
    explored('samples/node.js')
      .map(({ name, verdict }) => `${name}: ${verdict}`)
      .sort(),
    expected.sort(),
  );
});

test('each mocha sample ends as it does under mocha', () => {
  const args = [require.resolve('mocha/bin/mocha.js'), '--reporter', 'json', 'samples/mocha.js'];
  const { passes, pending, failures } = JSON.parse(execute(process.execPath, args, launch).stdout);
  const real = new Map();
  for (const [verdict, tests] of Object.entries({ holds: passes, skipped: pending, always_fails: failures })) {
    // A hook that fails is reported under the test that it ran for.
    for (const { fullTitle } of tests) real.set(fullTitle.replace(/"[\w ]+" hook.* for "(.*)"$/, '$1'), verdict);
  }
  const ours = explored('samples/mocha.js').map(({ name, verdict }) => [name.replaceAll(' > ', ' '), verdict]);
  assert.deepEqual(new Map(ours), real);
});
