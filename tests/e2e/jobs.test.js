'use strict';
// The threaded paths. CI also runs this file under ThreadSanitizer.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { expectExit, folder, loopsim } = require('./harness.js');
const { byVersion, ordered, race, raceProgram } = require('./samples.js');

const files = `const fs = require('fs');
fs.writeFile('x', 'long text', () => fs.readFile('x', 'utf8', (_, text) => console.log(text)));
fs.writeFile('x', 'ab', () => console.log('written'));`;

const inputs = {
  'race.json': race,
  'ordered.json': ordered,
  'version.json': byVersion,
  'race.js': raceProgram,
  'files.js': files,
};

/** Runs a command with several numbers of jobs, and gives the one result. */
function sameForAllJobs(args, cwd) {
  const [alone, ...others] = ['1', '2', '7'].map((jobs) => loopsim([...args, '--jobs', jobs], { cwd }));
  for (const other of others) assert.deepEqual(other, alone);
  return alone;
}

for (const [name, content] of Object.entries(inputs)) {
  test(`explore gives the same bytes with any number of jobs: ${name}`, () => {
    expectExit(
      sameForAllJobs(['explore', name, '--seeds', '30001', '--format', 'json'], folder({ [name]: content })),
      0,
    );
  });
}

test('check gives the same bytes with any number of jobs', () => {
  const cwd = folder({ ...inputs, 'broken.json': '{' });
  expectExit(loopsim(['check', '.', '--update', '--jobs', '4'], { cwd }), 2, /5 updated/);
  expectExit(sameForAllJobs(['check', '.'], cwd), 2, /5 passed, 0 failed, 1 refused/);
  expectExit(sameForAllJobs(['check', '.', '--pool-size', '1'], cwd), 2, /4 passed, 1 failed, 1 refused/);
});
