'use strict';
// Real Node must fail, under injected delays, on every program in tests/conformance/races that has a bug.

const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { STALL_MS, listPrograms } = require('../conformance/recordings.js');
const { folder, report, root } = require('../e2e/harness.js');

const options = ['--seeds=1000', `--stall=${STALL_MS}`, '--runs=0', '--paused-runs=0', '--tries=50'];

for (const program of listPrograms(path.join(root, 'tests/conformance/races'))) {
  if (!program.endsWith('.bug.js')) continue;
  test(`confirm reproduces the failure of ${path.basename(program)}, and sees no unlisted outcome`, () => {
    const { verdict, unlisted } = report(['confirm', program, ...options], { cwd: folder() });
    assert.deepEqual({ verdict, unlisted }, { verdict: 'fails', unlisted: [] });
  });
}
