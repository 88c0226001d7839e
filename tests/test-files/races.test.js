'use strict';
// Published races: the same test fails on the release that had the bug, and holds on the one that fixed it.

const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { expectExit, folder, report, shell } = require('../e2e/harness.js');

const RACES = {
  'get-port': /EADDRINUSE/,
  mkdirp: /EEXIST/,
  mkpath: /EEXIST/,
  'write-file-atomic': /'old' !== 'new'/,
};

for (const [name, symptom] of Object.entries(RACES)) {
  const args = ['explore', path.join(__dirname, 'races', `${name}.js`), '--seeds', '50'];
  const on = (RELEASE) => ({ cwd: folder(), env: { RELEASE } });

  test(`${name} is flaky before its fix`, () => {
    const { code, tests } = report(args, on('buggy'));
    assert.deepEqual([code, tests[0].verdict], [1, 'flaky']);
    assert.match(tests[0].errors[0].message, symptom);
    expectExit(shell(tests[0].errors[0].replay.replace('loopsim', '"$LOOPSIM"'), on('buggy')), 1, symptom);
  });

  test(`${name} holds after its fix`, () => {
    const { code, tests } = report(args, on('fixed'));
    assert.deepEqual([code, tests[0].verdict, tests[0].complete], [0, 'holds', true]);
  });
}
