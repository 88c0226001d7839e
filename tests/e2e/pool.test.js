'use strict';
// The size of the thread pool, and the order of its queue.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { execute, expectExit, explore, folder, loopsim, outputs, report } = require('./harness.js');

const RACE = `const fs = require('node:fs');
  fs.stat('.', () => console.log(1));
  fs.stat('.', () => console.log(2));`;
const IN_ORDER = ['1\n2\n'];
const BOTH_ORDERS = ['1\n2\n', '2\n1\n'];
const ONE_THREAD = { UV_THREADPOOL_SIZE: '1' };

const PRINT_THREAD_COUNT = "console.log(fs.readdirSync('/proc/self/task').length)";

/** Real Node's threads other than the pool's. */
const otherThreadCount = Number(execute(process.execPath, ['-e', PRINT_THREAD_COUNT]).stdout);

const SIZE_CASES = [
  ['app.js', undefined, ''],
  ['app.js', '3 threads', ''],
  ['app.js', '', ''],
  ['app.js', '3', 'process.env.UV_THREADPOOL_SIZE = 2'],
  ['app.js', '3', 'process.env.UV_THREADPOOL_SIZE ??= 2'],
  ['app.js', '3', 'delete process.env.UV_THREADPOOL_SIZE'],
  ['app.js', undefined, "process.env.UV_THREADPOOL_SIZE = '000000000000002'"],
  ['app.js', undefined, "fs.statSync('.'); process.env.UV_THREADPOOL_SIZE = 'none'"],
  ['app.js', undefined, "fs.stat('.', () => {}); process.env.UV_THREADPOOL_SIZE = 2"],
  ['app.js', undefined, "process.env = { UV_THREADPOOL_SIZE: '2' }"],
  ['app.mjs', undefined, 'process.env.UV_THREADPOOL_SIZE = 2'],
];

// Like this libuv, loopsim ignores a value of more than 15 characters. docs/model.md names the difference from 1.46.
if (Number(process.versions.uv.split('.')[1]) >= 52) {
  SIZE_CASES.push(['app.js', undefined, "process.env.UV_THREADPOOL_SIZE = '0000000000000002'"]);
}

for (const [file, value, statement] of SIZE_CASES) {
  test(`the pool has Node's size in ${file}, with UV_THREADPOOL_SIZE=${value} and "${statement}"`, () => {
    const header = file.endsWith('.mjs') ? "import fs from 'node:fs';" : "const fs = require('node:fs');";
    const launchWith = (callback) => ({
      cwd: folder({ [file]: `${header} ${statement}; fs.stat('.', () => {${callback}});` }),
      env: { UV_THREADPOOL_SIZE: value },
    });
    const real = execute(process.execPath, [file], launchWith(PRINT_THREAD_COUNT));
    assert.equal(report(['run', file], launchWith('')).pool_size, Number(real.stdout) - otherThreadCount);
  });
}

test('a size from the environment is in the replay command, and --pool-size overrides it', () => {
  const launch = { cwd: folder({ 'app.js': RACE }), env: ONE_THREAD };
  const exploration = report(['explore', 'app.js'], launch);
  assert.deepEqual(outputs(exploration), IN_ORDER);
  assert.match(exploration.outcomes[0].replay, /--pool-size 1/);
  assert.deepEqual(outputs(report(['explore', 'app.js', '--pool-size', '2'], launch)), BOTH_ORDERS);
});

test('expected results keep the size that they were written with', () => {
  for (const [written, checked] of [
    [ONE_THREAD, {}],
    [{}, ONE_THREAD],
  ]) {
    const cwd = folder({ 'app.js': RACE });
    const outcomeCount = written === ONE_THREAD ? /1 outcome/ : /2 outcomes/;
    expectExit(loopsim(['check', 'app.js', '--update'], { cwd, env: written }), 0, outcomeCount);
    expectExit(loopsim(['check', 'app.js'], { cwd, env: checked }), 0, outcomeCount);
  }
});

test('confirm gives real Node the UV_THREADPOOL_SIZE that the simulated program saw', () => {
  const cwd = folder({ 'app.js': 'console.log(process.env.UV_THREADPOOL_SIZE);' });
  expectExit(loopsim(['confirm', 'app.js'], { cwd }), 0, /undefined/);
  expectExit(loopsim(['confirm', 'app.js', '--pool-size', '7'], { cwd }), 0, /7/);
});

test('a job can overtake the second of two lookups, but not the first', () => {
  const source = `const dns = require('node:dns');
    dns.lookup('localhost', () => console.log('a'));
    dns.lookup('localhost', () => console.log('b'));
    require('node:fs').stat('.', () => console.log('stat'));`;
  assert.deepEqual(outputs(explore(source, '--pool-size', '1')), ['a\nb\nstat\n', 'a\nstat\nb\n']);
});
