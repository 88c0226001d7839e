'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { expectExit, loopsim, report, root } = require('./harness.js');

test('each example gives its expected results, and each expected result has an example', () => {
  const { code, results } = report(['check', 'scenarios']);
  assert.deepEqual([code, results.filter((result) => result.status !== 'passed')], [0, []]);
  assert.ok(results.length >= 25);
  const stored = fs.readdirSync(path.join(root, 'reports')).map((name) => `reports/${name}`);
  assert.deepEqual(results.map((result) => result.expected).sort(), stored.sort());
});

// Users keep such files. These samples must pass in every later release, so they are never updated.
const cwd = path.join(__dirname, 'format-1');

test('a format-1 scenario and program meet their format-1 expected traces', () => {
  expectExit(loopsim(['check', '.'], { cwd }), 0, /^2 passed, 0 failed$/m);
});

test('format-1 schedules replay', () => {
  const samples = JSON.parse(fs.readFileSync(path.join(cwd, 'schedules/samples.json'), 'utf8'));
  assert.ok(samples.length >= 3);
  for (const { input, schedule, stdout, duration_ms } of samples) {
    const replayed = report(['run', input, '--schedule', schedule], { cwd });
    assert.deepEqual([replayed.stdout, replayed.duration_ms], [stdout, duration_ms], schedule);
  }
});
