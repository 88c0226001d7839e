'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { execute, folder, root } = require('./harness.js');

test('Meson runs every test file in this folder', () => {
  const listed = fs.readFileSync(path.join(__dirname, 'meson.build'), 'utf8');
  const names = fs.readdirSync(__dirname).flatMap((file) => /^(.*)\.test\.js$/.exec(file)?.[1] ?? []);
  assert.deepEqual(
    names.filter((name) => !listed.includes(`'${name}'`)),
    [],
  );
});

/** @type {(...tests: object[]) => [number | null, string]} */
function runTally(...tests) {
  const cwd = folder(tests.length > 0 ? { log: tests.map((each) => JSON.stringify(each)).join('\n') } : {});
  const { code, stdout } = execute(process.execPath, [path.join(root, 'tests/tally.js'), 'log'], { cwd });
  return [code, stdout];
}

/** @type {(source: string) => string} */
const runNodeTest = (source) =>
  execute(process.execPath, ['--test-reporter=tap', '-e', `const { test } = require('node:test'); ${source}`]).stdout;

test('the tally adds up the cases of each kind of test program', () => {
  const summaries = [
    '[doctest] test cases:  7 |  7 passed | 0 failed | 0 skipped',
    runNodeTest("test('a', () => {}); test('b', () => {});"),
    '3 passed, 0 failed',
  ];
  assert.deepEqual(runTally(...summaries.map((stdout) => ({ result: 'OK', stdout }))), [0, '12 passed, 0 failed\n']);
});

for (const [name, tests, expected] of [
  ['a missing log', [], '0 passed, 1 failed'],
  ['a timeout', [{ result: 'TIMEOUT' }], '0 passed, 1 failed'],
  ['a skipped program', [{ result: 'SKIP' }], '0 passed, 1 failed'],
  ['exit code 0 without a summary', [{ result: 'OK', stdout: '' }], '0 passed, 1 failed'],
  ['a program without cases', [{ result: 'OK', stdout: '0 passed, 0 failed' }], '0 passed, 1 failed'],
  ['a crash after the summary', [{ result: 'FAIL', stdout: '2 passed, 0 failed' }], '2 passed, 1 failed'],
  [
    'a skipped doctest case',
    [{ result: 'OK', stdout: '[doctest] test cases: 7 | 7 passed | 0 failed | 2 skipped' }],
    '7 passed, 2 failed',
  ],
  [
    'a skipped or todo node:test case',
    [{ result: 'OK', stdout: runNodeTest("test('a', () => {}); test.skip('b'); test.todo('c');") }],
    '1 passed, 2 failed',
  ],
]) {
  test(`the tally counts ${name} as a failure`, () => assert.deepEqual(runTally(...tests), [1, `${expected}\n`]));
}
