'use strict';
// Each run starts from a checkpoint that no other run has touched.

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { binary, expectExit, explore, folder, loopsim, outputs, report, start } = require('./harness.js');

const FORK_EACH_RUN = { LOOPSIM_FORK_EACH_RUN: '1' };
const NOBODY = 65534;

/** @type {(change: string, isChanged: string, setUp?: string) => void} */
function expectUndone(change, isChanged, setUp = '') {
  const source = `const fs = require('fs'), order = []; ${setUp}
    for (const index of [0, 1, 2]) fs.access('.', () => {
      if (order.push(index) < 3) return;
      console.log(order.join(''), ${isChanged});
      if (index === 1) ${change};
    });`;
  const orders = ['012', '021', '102', '120', '201', '210'];
  assert.deepEqual(
    outputs(explore(source, '--seeds', '0')),
    orders.map((order) => `${order} false\n`),
  );
}

for (const [target, setUp] of [
  ['fs.mark'],
  ['fs[Symbol.for("mark")]'],
  ['fs.stat.mark'],
  ['fs.promises.mark'],
  ['fs.promises.open.mark'],
  ['fs.realpath.native'],
  ['fs.ReadStream'],
  ['fs.Stats.prototype.mark'],
  ['fs.rm', 'fs.rm("missing", { recursive: true }, () => {});'],
  ['globalThis.mark'],
  ['globalThis["es" + "cape"]'],
  ['globalThis[Symbol.for("mark")]'],
]) {
  test(`a change to ${target} in one order is gone in the others`, () => {
    expectUndone(`${target} = 'changed'`, `${target} === 'changed'`, setUp);
  });
}

// None of these properties is enumerable.
for (const [change, isChanged] of [
  ['Object.defineProperty(globalThis, "mark", { value: 1 })', '"mark" in globalThis'],
  ['delete globalThis["Text" + "Decoder"]', '!("Text" + "Decoder" in globalThis)'],
  ['Reflect.deleteProperty(globalThis, "Bl" + "ob")', '!("Bl" + "ob" in globalThis)'],
  ['Error.captureStackTrace(fs)', '"stack" in fs'],
  ['require("vm").runInNewContext("Object.defineProperty(fs, `mark`, { value: 1 })", { fs })', '"mark" in fs'],
]) {
  test(`${change} in one order is undone in the others`, () => expectUndone(change, isChanged));
}

test('a change is undone after hundreds of runs too, which follow a warm-up', () => {
  const source = `const fs = require('fs'), order = [];
    for (let index = 0; index < 6; index++) fs.stat('.', () => order.push(index));
    process.on('exit', () => {
      console.log(order.join(''), fs.mark, require('async_hooks').executionAsyncId(), +setTimeout(() => {}));
      fs.mark = new Array(order[0] * 1e4).fill(order);
    });`;
  const cwd = folder({ 'app.js': source });
  const args = ['explore', 'app.js', '--seeds', '0', '--pool-size', '6'];
  const restored = report(args, { cwd });
  const suffixes = outputs(restored).map((line) => line.slice(7));
  assert.equal(suffixes.length, 720);
  assert.deepEqual(new Set(suffixes), new Set([suffixes[0]]));
  assert.match(suffixes[0], /^undefined /);
  assert.deepEqual(report(args, { cwd, env: FORK_EACH_RUN }), restored);
});

test('a run that changes every reachable property of every builtin leaves no trace in the next', () => {
  const source = `'use strict';
    const { defineProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys, preventExtensions } = Reflect;
    const { writeSync } = require('fs'), { reallyExit } = process, { min } = Math;
    const MARK = Symbol.for('changed'), Wrapper = Proxy;
    const ids = require('module').builtinModules.filter((id) => !/^(node:)?test/.test(id));
    const objects = new Set([globalThis, ...ids.map((id) => require(id))]);
    const properties = [];
    const order = [];
    function collectProperties() {
      let markCount = 0;
      for (const object of objects) {
        const children = [getPrototypeOf(object)];
        for (const key of ownKeys(object)) {
          const { value, get, set } = getOwnPropertyDescriptor(object, key) ?? {};
          if (key === MARK || value === MARK || (typeof value === 'function' && value[MARK])) markCount++;
          if (object !== process.env && !ArrayBuffer.isView(object)) properties.push(object, key);
          children.push(value, get, set);
        }
        for (const child of children) if (Object(child) === child && child !== order) objects.add(child);
      }
      return markCount;
    }
    function finish(name) {
      if (order.push(name) < 3) return;
      const markCount = collectProperties();
      writeSync(1, order.join('') + ' ' + markCount + ' ' + min(properties.length / 2, 10000) + '\\n');
      for (let index = 0; index < properties.length; index += 2) {
        const object = properties[index];
        try {
          // A function is replaced by a proxy, so that the run can still exit.
          const { value, get } = getOwnPropertyDescriptor(object, properties[index + 1]);
          const wrap = (it) => (typeof it === 'function' ? new Wrapper(it, { __proto__: null }) : MARK);
          defineProperty(object, MARK, { __proto__: null, value: MARK });
          defineProperty(object, properties[index + 1], get ? { get: wrap(get) } : { value: wrap(value) });
        } catch {}
      }
      for (let index = 0; index < properties.length; index += 2) try { preventExtensions(properties[index]); } catch {}
      reallyExit(0);
    }
    for (const name of 'abc') require('fs').access('.', () => finish(name));`;
  const expected = ['abc', 'acb', 'bac', 'bca', 'cab', 'cba'].map((order) => `${order} 0 10000\n`);
  assert.deepEqual(outputs(explore(source, '--seeds', '0')), expected);
});

test("a failure of the driver in a fork is reported as loopsim's own", () => {
  const source = `const { reallyExit } = process;
    Array.prototype[Symbol.iterator] = globalThis.Object = undefined;
    reallyExit(0);`;
  expectExit(loopsim(['explore', 'app.js'], { cwd: folder({ 'app.js': source }) }), 2, /The fault is in loopsim/);
});

test('a trace starts from untouched state too', () => {
  const source = `const marked = require('path').join;
    console.log('run', (marked.runs = (marked.runs ?? 0) + 1));
    setTimeout(() => console.log('timer'));
    setImmediate(() => console.log('immediate'));`;
  const page = loopsim(['explore', 'app.js', '--format', 'html'], { cwd: folder({ 'app.js': source }) }).stdout;
  assert.deepEqual([...new Set(page.match(/\brun \d+\\n/g))], ['run 1\\n']);
});

test('the stack limit and defined properties are as under a plain node', () => {
  const source = `Object.defineProperty(globalThis, 'fixed', { value: 1 });
    console.log(Error.stackTraceLimit, delete globalThis.fixed, process.env.LD_PRELOAD);`;
  assert.deepEqual(outputs(explore(source)), ['10 false undefined\n']);
});

test('a script with a timeout, which has a thread, runs in every order', () => {
  const source = `const run = (code) => require('vm').runInThisContext(code, { timeout: 60000 });
    setTimeout(() => console.log(run('"timer"')));
    setImmediate(() => console.log(run('"immediate"')));`;
  assert.deepEqual(outputs(explore(source)), ['immediate\ntimer\n', 'timer\nimmediate\n']);
});

/** @param {number} pid */
const listChildren = (pid) =>
  fs
    .readdirSync(`/proc/${pid}/task`)
    .flatMap((task) => fs.readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? []);

/** @param {string} pid */
function isRunning(pid) {
  try {
    return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** Starts exploring a program that has 720 orders, and waits until it has a checkpoint beyond the first. */
async function startLongExploration() {
  const source = `const order = []; let sum = 0;
    for (let step = 0; step < 1e7; step++) sum += Math.sqrt(step);
    for (let index = 0; index < 6; index++) require('fs').stat('.', () => order.push(index));
    process.on('exit', () => console.log(order.join('')));`;
  const cwd = folder({ 'app.js': source });
  // The self-test starts processes of its own.
  expectExit(loopsim(['run', 'app.js'], { cwd }), 0);
  const args = ['explore', 'app.js', '--seeds', '0', '--pool-size', '6', '--format', 'json'];
  const { child, done } = start(args, { cwd, env: FORK_EACH_RUN });
  const pid = Number(child.pid);
  while (listChildren(pid).length < 4) await sleep(2);
  child.kill('SIGSTOP');
  while (!/\) T /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'))) await sleep(2);
  return { child, done, nodePids: listChildren(pid) };
}

test('no checkpoint or worker outlives loopsim, even after kill -9', async () => {
  const { child, done, nodePids } = await startLongExploration();
  child.kill('SIGKILL');
  await done;
  for (let attempt = 0; nodePids.some(isRunning) && attempt < 500; attempt++) await sleep(20);
  assert.ok(nodePids.length > 0);
  assert.deepEqual(nodePids.filter(isRunning), []);
});

test('killed checkpoints give the whole result or an error, never a partial verdict', async () => {
  const { child, done, nodePids } = await startLongExploration();
  for (const pid of nodePids) process.kill(Number(pid), 'SIGKILL');
  child.kill('SIGCONT');
  const result = await done;
  if (result.code === 0) assert.equal(JSON.parse(result.stdout).outcomes.length, 720);
  else expectExit(result, 2, /killed by signal 9/);
});

test('a fork that fails is an error', () => {
  const cwd = folder({
    'app.js': '',
    'limit.js': `require('child_process').execFileSync('prlimit', ['--pid', process.pid, '--nproc=1']);`,
    node: '#!/bin/sh\nexec ./real-node --require ./limit.js "$@"\n',
  });
  // The limit does not apply to root, and another user may be unable to reach the checkout.
  const isRoot = process.getuid() === 0;
  fs.copyFileSync(binary, path.join(cwd, 'loopsim'));
  fs.copyFileSync(process.execPath, path.join(cwd, 'real-node'));
  for (const name of ['node', '.', '..']) fs.chmodSync(path.join(cwd, name), 0o755);
  const { status, stdout, stderr } = spawnSync('./loopsim', ['explore', 'app.js', '--runtime', './node'], {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, LD_LIBRARY_PATH: path.join(process.execPath, '../../lib') },
    ...(isRoot && { uid: NOBODY, gid: NOBODY }),
  });
  assert.deepEqual([status, stdout], [2, '']);
  assert.match(stderr, /cannot fork the node process/);
});

test('a runtime that ignores LD_PRELOAD gives the same report, with a fork for each run', () => {
  const cwd = folder({
    'app.js': `for (const name of 'abc')
      require('fs').stat('.', () => console.log(name, (globalThis.n = (globalThis.n ?? 0) + 1)));`,
    node: `#!/bin/sh\nunset LD_PRELOAD\nexec '${process.execPath}' "$@"\n`,
  });
  fs.chmodSync(path.join(cwd, 'node'), 0o755);
  const listOutcomes = (/** @type {string[]} */ ...args) =>
    report(['explore', 'app.js', ...args], { cwd }).outcomes.map(({ stdout, count }) => [stdout, count]);
  assert.deepEqual(listOutcomes('--runtime', './node'), listOutcomes());
});
