'use strict';
// The conformance check must fail on every difference that exceptions.json does not list exactly.

const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { getOrAddRecording, selectVersionKey } = require('../conformance/recordings.js');
const { execute, expectExit, folder, nodeMajor, root } = require('./harness.js');

const RACE = "setTimeout(() => console.log('t')); setImmediate(() => console.log('i'));";
const [TIMER_FIRST, IMMEDIATE_FIRST] = ['t\ni\n', 'i\nt\n'].map((stdout) => ({ stdout, exit_code: 0 }));
const EXTRA = { program: 'area/race.js', kind: 'extra', ...TIMER_FIRST, node: [`${nodeMajor}`] };

/** @param {{outcomes: object[], differences?: object[], reason?: string, name?: string, files?: object}} fixture */
function runCheck({ outcomes, differences, reason = 'A reason.', name = 'race.js', files }) {
  const directory = folder({
    [`area/${name}`]: RACE,
    'area/recorded.json': { [name]: { [nodeMajor]: { outcomes } } },
    'exceptions.json': differences ? [{ reason, differences }] : [],
    ...files,
  });
  return execute(process.execPath, [path.join(root, 'tests/conformance/check.js'), '--root', directory]);
}

test('an extra outcome fails until the exception that the check prints is added', () => {
  const result = runCheck({ outcomes: [IMMEDIATE_FIRST] });
  expectExit(result, 1, /^0 passed, 1 failed$/m);
  assert.deepEqual(JSON.parse(/^ {2}add (\{.*)$/m.exec(result.stdout)[1]), EXTRA);
  expectExit(runCheck({ outcomes: [IMMEDIATE_FIRST], differences: [EXTRA] }), 0, /^1 passed, 0 failed$/m);
});

test('an exception that no longer applies fails', () => {
  expectExit(runCheck({ outcomes: [IMMEDIATE_FIRST, TIMER_FIRST], differences: [EXTRA] }), 1, /^ {2}remove \{/m);
});

test('an exception needs a reason, an existing program and a recorded version', () => {
  const outcomes = [IMMEDIATE_FIRST];
  expectExit(runCheck({ outcomes, differences: [EXTRA], reason: '' }), 2, /no reason/);
  expectExit(runCheck({ outcomes, differences: [{ ...EXTRA, program: 'area/deleted.js' }] }), 2, /deleted\.js/);
  expectExit(runCheck({ outcomes, differences: [{ ...EXTRA, node: ['7'] }] }), 2, /no recording/);
});

test('a missed outcome and a bug that is not found fail', () => {
  const outcomes = [IMMEDIATE_FIRST, TIMER_FIRST, { stdout: '', exit_code: 1 }];
  expectExit(runCheck({ outcomes, name: 'race.bug.js' }), 1, /"kind":"missed"/, /"kind":"false_negative"/);
});

test('a program without a recording fails, unless it requires a newer Node', () => {
  const files = { 'area/unrecorded.js': '', 'area/future.js': '// requires: node >= 999\n' };
  const result = runCheck({ outcomes: [IMMEDIATE_FIRST, TIMER_FIRST], files });
  expectExit(result, 1, /unrecorded\.js: no recording/, /newer Node: area\/future\.js$/m, /^1 passed, 1 failed$/m);
});

test('a MAJOR.MINOR key applies from that minor version on', () => {
  const selectKey = (version) => selectVersionKey(['26.15', '24', '26', '26.8'], version);
  const versions = ['26.7.0', '26.8.0', '26.14.2', '26.15.1', '26.100.0', '25.20.0'];
  assert.deepEqual(versions.map(selectKey), ['26', '26.8', '26.8', '26.15', '26.15', undefined]);
});

test('recording an older minor version does not hide the recording of a newer one', () => {
  const recordings = {};
  for (const node of ['26.15.1', '26.10.0', '26.20.0', '26.15.2']) getOrAddRecording(recordings, node, '1.52.1');
  assert.deepEqual(
    Object.entries(recordings).map(([key, { node }]) => `${key}: ${node}`),
    ['26: 26.10.0', '26.15: 26.15.1', '26.20: 26.20.0'],
  );
});
