'use strict';
// Minor versions, and the versions of stored results. format-1/node-26 was written by release 0.1.0.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { execute, expectExit, folder, loopsim, nodeMajor, outputs, report } = require('./harness.js');
const { queue, timer } = require('./samples.js');

const NODE_MINOR = Number(process.versions.node.split('.')[1]);
const [TICK_FIRST, PROMISE_FIRST] = ['tick\npromise\n', 'promise\ntick\n'];
const MODULE_SCENARIO = { module: true, main: [queue('nextTick', 'tick'), queue('promise', 'promise')] };
const MODULE_PROGRAM = `process.nextTick(console.log, 'tick'); Promise.resolve('promise').then(console.log);`;

/** @type {(command: string, scenario: object, ...args: string[]) => any} */
const reportOnScenario = (command, scenario, ...args) =>
  report([command, '-', ...args], { input: JSON.stringify(scenario) });

/** @type {(cwd: string, name: string) => any[]} */
const readVersions = (cwd, name) => JSON.parse(fs.readFileSync(path.join(cwd, 'reports', name), 'utf8')).versions;

function copyReleasedFiles() {
  const cwd = folder();
  fs.cpSync(path.join(__dirname, 'format-1/node-26'), cwd, { recursive: true });
  return cwd;
}

test("from 26.14 a module's body runs outside a drain, and a scenario's default is the newest 26", () => {
  const expected = {
    24: PROMISE_FIRST,
    '26.0': PROMISE_FIRST,
    26.13: PROMISE_FIRST,
    26.14: TICK_FIRST,
    26: TICK_FIRST,
  };
  for (const [node, stdout] of Object.entries(expected)) {
    assert.equal(reportOnScenario('run', MODULE_SCENARIO, '--node', node).stdout, stdout, node);
    assert.equal(reportOnScenario('run', { ...MODULE_SCENARIO, node }).stdout, stdout, node);
  }
  const { profile, stdout } = reportOnScenario('run', MODULE_SCENARIO);
  assert.deepEqual([profile.node, profile.node_minor, stdout], [26, 15, TICK_FIRST]);
});

test('a module that throws or awaits does what this runtime does, as a scenario and as a program', () => {
  const handler = { op: 'on', event: 'uncaughtException', then: ['handled'] };
  const buildChain = (turn) => queue('promise', `turn ${turn}`, ...(turn < 7 ? [buildChain(turn + 1)] : []));
  for (const first of [[], [handler]]) {
    for (const last of [[], [{ op: 'throw' }], [{ op: 'await' }], [{ op: 'await' }, buildChain(1), { op: 'throw' }]]) {
      const scenario = { module: true, main: [...first, queue('nextTick', 'tick'), buildChain(1), ...last] };
      const cwd = folder({ 'app.mjs': loopsim(['translate', '-'], { input: JSON.stringify(scenario) }).stdout });
      const real = execute(process.execPath, ['app.mjs'], { cwd });
      assert.match(real.stdout + real.stderr, /turn 1|Error/);
      const asScenario = reportOnScenario('run', scenario, '--node', `${nodeMajor}.${NODE_MINOR}`);
      for (const simulated of [asScenario, report(['run', 'app.mjs'], { cwd })]) {
        assert.deepEqual([simulated.stdout, simulated.exit_code], [real.stdout, real.code], JSON.stringify(scenario));
      }
    }
  }
});

test('readFile takes one work request from 26.8', () => {
  const scenario = { main: [queue('readFile', 'read'), queue('setImmediate', 'immediate')] };
  const countOutcomes = (node) => outputs(reportOnScenario('explore', scenario, '--seeds=0', '--node', node)).length;
  assert.deepEqual(['26.0', '26.7', '26.8', '26'].map(countOutcomes), [1, 1, 2, 2]);
});

test('from 26.14 nothing wakes the first poll, so an unreferenced immediate waits for the timer', () => {
  const main = [
    { op: 'setImmediate', as: 'handle', then: ['immediate'] },
    { op: 'unref', handle: 'handle' },
    timer(100),
  ];
  const measureImmediateMs = (node) =>
    reportOnScenario('run', { main }, '--node', node).phases.find(({ phase }) => phase === 'check').at_ms;
  assert.deepEqual(['26.13', '26.14'].map(measureImmediateMs).map(Math.floor), [0, 100]);
});

test('minors are compared under the names that were given, and their schedules replay on them', () => {
  const comparison = reportOnScenario('explore', MODULE_SCENARIO, '--seeds=0', '--node=26.10,26');
  assert.deepEqual(Object.keys(comparison.outcomes[0].versions).sort(), ['26', '26.10']);
  for (const { outcomes, profile } of comparison.versions) {
    const replayed = reportOnScenario('run', MODULE_SCENARIO, '--schedule', outcomes[0].schedule);
    assert.deepEqual([replayed.stdout, replayed.profile], [outcomes[0].stdout, profile]);
  }
});

test('an expectation applies to the profile that it names', () => {
  const expect = [
    { node: '26.10', outputs: [['promise', 'tick']] },
    { node: 26, outputs: [['tick', 'promise']] },
  ];
  const countExpectations = (node) => {
    const { code, expectations } = reportOnScenario('explore', { ...MODULE_SCENARIO, expect }, '--node', node);
    assert.equal(code, 0, node);
    return expectations.length;
  };
  assert.deepEqual(['26.7', '26.9', '26.14', '26'].map(countExpectations), [0, 1, 1, 1]);
});

test('a malformed version is rejected, as is a minor in a JSON number', () => {
  for (const node of ['26.', '.1', '26.1.0', '26.-1', '0.1', '26.1000']) {
    expectExit(loopsim(['run', '-', `--node=${node}`], { input: '{"main":[]}' }), 2, /such as 24 or 26\.10/);
  }
  expectExit(loopsim(['run', '-'], { input: '{"node":26.10,"main":[]}' }), 2, /1:9: .*string such as "26\.10"/);
});

test("a program has its runtime's minor, also under a bare major, and an older loop's module order", () => {
  const cwd = folder({ 'app.mjs': MODULE_PROGRAM });
  const realStdout = execute(process.execPath, ['app.mjs'], { cwd }).stdout;
  for (const args of [[], [`--node=${nodeMajor}`]]) {
    const { profile, stdout } = report(['run', 'app.mjs', ...args], { cwd });
    assert.deepEqual([profile.node_minor, stdout], [nodeMajor === 26 ? NODE_MINOR : undefined, realStdout]);
  }
  assert.equal(report(['run', 'app.mjs', '--node=24'], { cwd }).stdout, PROMISE_FIRST);
});

test('confirm simulates the minor of its runtime, and rejects another', () => {
  const args = ['confirm', 'scenarios/promise-before-tick-in-module.json', '--seeds=10', '--runs=1', '--paused-runs=0'];
  assert.equal(report([...args, `--node=${nodeMajor}`]).verdict, 'confirmed');
  const otherVersion = NODE_MINOR < 14 ? '26.14' : '26.10';
  expectExit(loopsim([...args, `--node=${otherVersion}`]), 2, /--node asks for Node 26\.1[04], but the runtime is/);
});

test('released expected results of scenarios keep their versions, also on --update', () => {
  const cwd = copyReleasedFiles();
  const names = ['default.json', 'option.json', 'stated.json'];
  const listVersions = () =>
    names.map((name) => readVersions(cwd, name).map(({ node, outcomes }) => [node, outcomes[0].stdout]));
  const expected = [[[24, PROMISE_FIRST]], [[26, PROMISE_FIRST]], [[26, PROMISE_FIRST]]];
  for (const args of [[], ['--update'], []]) {
    expectExit(loopsim(['check', ...names, ...args], { cwd }), 0);
    assert.deepEqual(listVersions(), expected);
  }
  expectExit(loopsim(['check', 'option.json', '--node=26'], { cwd }), 0);
  expectExit(loopsim(['check', 'option.json', '--node=26', '--update'], { cwd }), 0, /updated/);
  const [{ node, node_minor: minor, outcomes }] = readVersions(cwd, 'option.json');
  assert.deepEqual([node, minor, outcomes[0].stdout], [26, 15, TICK_FIRST]);
});

test('a released schedule for 26 replays a scenario as 26.10', () => {
  const cwd = copyReleasedFiles();
  const [{ schedule }] = readVersions(cwd, 'option.json');
  for (const args of [[], ['--node=26']]) {
    assert.equal(report(['run', 'option.json', '--schedule', schedule, ...args], { cwd }).stdout, PROMISE_FIRST);
  }
});

test("a program's stored 26 passes under another minor", () => {
  const cwd = copyReleasedFiles();
  expectExit(loopsim(['check', 'program.js'], { cwd }), 0);
  for (const minor of [3, 10, 15]) {
    expectExit(loopsim(['check', 'program.js', '--update', `--node=26.${minor}`], { cwd }), 0);
    // As if the minor had been the runtime's.
    const file = path.join(cwd, 'reports/program.js.json');
    const { versions } = JSON.parse(fs.readFileSync(file, 'utf8'));
    versions[0].schedule = report(['run', 'program.js', '--node=26'], { cwd }).schedule;
    fs.writeFileSync(file, JSON.stringify({ format: 1, kind: 'expected', versions }));
    expectExit(loopsim(['check', 'program.js'], { cwd }), 0);
  }
});
