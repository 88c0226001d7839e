'use strict';
// What loopsim does with a program that real Node does not: virtual time, traces, refusals and limits.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { expectExit, explore, folder, loopsim, nodeMajor, outputs, report, run, start } = require('./harness.js');

/** @type {(command: string, source: string | Buffer, ...args: string[]) => import('./harness.js').Result} */
const text = (command, source, ...args) => loopsim([command, 'app.js', ...args], { cwd: folder({ 'app.js': source }) });

test('every clock shows virtual time', () => {
  const { stdout } = run(`
    const read = () => [Date.now(), +new Date(), performance.timeOrigin + performance.now(), process.uptime() * 1e3,
      Number(process.hrtime.bigint()) / 1e6, process.hrtime()[0] * 1e3, performance.mark('m').startTime];
    const before = read();
    setTimeout(() => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3600e3);
      console.log(read().map((ms, index) => Math.round((ms - before[index]) / 1e3)).join(), new Date().toISOString());
    }, 3600e3);`);
  assert.match(stdout, /^(7200,){6}7200 2030-01-01T02:00:00\.00\dZ\n$/);
});

test('a busy-wait takes its time and holds a timer back', () => {
  const { stdout } = run(`
    const start = performance.now();
    setTimeout(() => console.log(Math.floor(performance.now() - start)), 1);
    while (performance.now() - start < 5000);`);
  assert.equal(stdout, '5000\n');
});

test("only the program's own reading makes the clock sampled", () => {
  assert.deepEqual(explore(`new EventTarget().dispatchEvent(new Event('x'))`, '--seeds', '5').sampled, []);
  assert.deepEqual(explore(`console.time(); Math.random();`, '--seeds', '5').sampled, ['clock', 'random']);
});

test('random values are the same under every schedule, and follow their own seed', () => {
  const source = `
    const crypto = require('crypto');
    setTimeout(() => {}); setImmediate(() => {});
    const mean = Array.from({ length: 1e4 }, Math.random).reduce((a, b) => a + b) / 1e4;
    process.on('exit', () => console.log(mean.toFixed(1), Math.random(), crypto.randomUUID(), crypto.randomInt(1e9),
      crypto.randomBytes(9).toString('hex')));`;
  const [first, ...others] = outputs(explore(source, '--seeds', '50'));
  assert.deepEqual(others, []);
  assert.equal(run(source).stdout, first);
  const [mean, ...values] = run(source, '--random-seed', '2').stdout.split(' ');
  assert.equal(mean, '0.5');
  for (const value of values) assert.ok(!first.includes(value));
});

test('a trace names the place that queued each callback, tick and reaction', () => {
  const result = text(
    'run',
    `function start() {
      setTimeout(function later() {}, 1);
      process.nextTick(function soon() {});
      Promise.resolve().then(() => {});
    }
    (async () => { await null; start(); console.log('started'); })();`,
  );
  expectExit(result, 0, /later.*app\.js:2/, /soon.*app\.js:3/, /then.*app\.js:4/, /await.*app\.js:6/);
  assert.equal(result.stdout.match(/nextTick/g)?.length, 1, "the console's own tick is left out");
});

test("different errors with the same output are all shown, with the user's frames by relative path", () => {
  const { outcomes, code } = explore(`setTimeout(function late() { require('./missing'); });
    setImmediate(() => { throw new RangeError('early'); });`);
  assert.equal(code, 1);
  assert.equal(outcomes.length, 1);
  const errors = JSON.stringify(outcomes[0].errors);
  for (const part of [/RangeError: early/, /Cannot find module/, /late.*\(app\.js:1:/]) assert.match(errors, part);
  assert.doesNotMatch(errors, /node:internal|loopsim:|loopsim-test/);
});

test('standard error is shown in traces and with a failing outcome, and tells no outcomes apart', () => {
  const source = `setTimeout(() => console.error('timer', 6 * 7));
    setImmediate(() => process.stderr.write('immediate\\n'));
    process.exitCode = 1;`;
  const exploration = explore(source);
  assert.deepEqual(
    exploration.outcomes.map(({ stdout, stderr }) => [stdout, stderr]),
    [['', 'immediate\ntimer 42\n']],
  );
  assert.equal(run(source).stderr, 'immediate\ntimer 42\n');
  for (const command of ['run', 'explore']) expectExit(text(command, source), 1, /stderr: timer 42/);
});

test('standard error may differ between executions, and only its first MiB is kept', () => {
  const source = `console.error(require('crypto').generateKeySync('aes', { length: 128 }).export());
    for (let count = 0; count < 3000; count++) console.error('x'.repeat(999));`;
  const [{ stderr }, ...others] = explore(source).outcomes;
  assert.deepEqual(others, []);
  assert.equal(stderr.slice(2 ** 20), '\n[loopsim keeps no more of standard error]\n');
});

test('a syntax error is a failure with its place', () => {
  expectExit(text('run', '\nlet let;'), 1, /SyntaxError/, /app\.js:2/);
});

for (const [api, call] of Object.entries({
  'child_process.execSync': `require('child_process').execSync('touch escaped')`,
  'child_process.exec': `require('util').promisify(require('child_process').exec)('touch escaped')`,
  'worker_threads.Worker': `new (require('worker_threads').Worker)('', { eval: true })`,
  'cluster.fork': `require('cluster').fork()`,
  'process.kill': `process.kill(process.pid, 'SIGCONT')`,
  'process.stdin': `process.stdin.on('data', () => {})`,
  'Atomics.waitAsync': `Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1)`,
  'v8.writeHeapSnapshot': `require('v8').writeHeapSnapshot('escaped')`,
})) {
  test(`${api} is refused, even if the program catches exceptions`, () => {
    const cwd = folder({ 'app.js': `process.on('uncaughtException', () => {});\ntry { ${call}; } catch {}` });
    const result = loopsim(['explore', 'app.js'], { cwd });
    expectExit(result, 2, /app\.js:2: .* is not simulated/);
    assert.ok(result.stderr.includes(api), result.stderr);
    assert.deepEqual(fs.readdirSync(cwd), ['app.js']);
  });
}

test('a program that behaves differently under the same schedule is reported', () => {
  const source = `console.log(require('crypto').generateKeySync('aes', { length: 128 }).export().toString('hex'))`;
  expectExit(text('explore', source), 2, /behaves differently under the same schedule: it printed "\w{32}", then/);
});

test('endless ticks and endless output stop at a limit', () => {
  expectExit(
    text('explore', '(function again() { process.nextTick(again); })();', '--max-callbacks', '9999'),
    3,
    /limit of/,
  );
  const flood = `const line = 'x'.repeat(1e3); for (;;) console.log(line);`;
  expectExit(text('run', flood, '--max-output', '99999'), 3, /bytes of output/);
});

for (const [body, limit] of [
  ['for (;;) clearTimeout(setTimeout(() => {}));', '250000 calls in one callback'],
  [`for (const fs = require('fs'); !fs.existsSync('missing'); );`, '250000 calls in one callback'],
  ['const timer = setTimeout(() => {}); for (;;) timer.ref().unref();', '250000 calls in one callback'],
  [
    'const timer = setInterval(() => { for (let i = 0; i < 99; i++) timer.unref().ref(); });',
    '1000000 calls in one run',
  ],
]) {
  test(`${body} is stopped`, () => {
    expectExit(text('run', body, '--format', 'stdout'), 3, new RegExp(`the limit of ${limit}`));
  });
}

test('--max-callbacks raises the limit on calls', () => {
  const source = 'const timer = setTimeout(() => console.log(1)); for (let i = 0; i < 15e4; i++) timer.unref().ref();';
  expectExit(text('run', source, '--format', 'stdout', '--max-callbacks', '400000'), 0, /^1$/m);
});

test('timers.active makes a timer of any object, until Node 24 removes it', () => {
  const source = `const timers = require('timers');
    for (const [start, _idleTimeout] of [['active', 5], ['_unrefActive', 5000]]) {
      timers[start]?.({ _idleTimeout, _onTimeout: () => console.log(start) });
    }`;
  assert.deepEqual(outputs(explore(source)), [nodeMajor < 24 ? 'active\n' : '']);
});

for (const source of ['setInterval(() => {}, 10);', 'for (;;);']) {
  test(`Ctrl-C cuts the run of ${source}`, async () => {
    const args = ['explore', 'app.js', '--format', 'json', '--max-hang', '9999', '--max-callbacks', '9999999999'];
    const { child, done } = start(args, { cwd: folder({ 'app.js': source }) });
    const caught = () => /SigCgt:\s*(\w+)/.exec(fs.readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1];
    while ((BigInt(`0x${caught()}`) & 2n) === 0n) await sleep(20);
    await sleep(200);
    child.kill('SIGINT');
    const { code, stdout } = await done;
    const { limits, cut } = JSON.parse(stdout);
    assert.deepEqual([code, limits, cut], [3, ['an interrupt'], undefined]);
  });
}

test('a process that dies is reported with the cause', () => {
  const cwd = folder({ 'app.js': 'for (const all = []; ; ) all.push({ all });' });
  const result = loopsim(['run', 'app.js'], { cwd, env: { NODE_OPTIONS: '--max-old-space-size=32' } });
  expectExit(result, 2, /process died.*out of memory/);
});

test('a runtime that is missing, or is not Node, is named', () => {
  const cwd = folder({ 'app.js': '' });
  expectExit(loopsim(['run', 'app.js'], { cwd, env: { PATH: cwd } }), 2, /no node on PATH/);
  expectExit(loopsim(['run', 'app.js', '--runtime', './node'], { cwd }), 2, /\.\/node is not an executable file/);
  expectExit(loopsim(['run', 'app.js', '--runtime', '/bin/true'], { cwd }), 2, /cannot host programs.*Node 20/);
});

test('TypeScript runs if the runtime strips types, and is refused otherwise', () => {
  const result = loopsim(['run', 'app.ts'], { cwd: folder({ 'app.ts': 'const a: number = 6; console.log(a * 7);' }) });
  if (process.features.typescript) expectExit(result, 0, /\| 42/);
  else expectExit(result, 2, /does not run TypeScript/);
});

test('UTF-16 is refused by name', () => {
  for (const mark of ['\uFEFF', '']) expectExit(text('run', Buffer.from(`${mark}1;`, 'utf16le')), 2, /UTF-16/);
});

test('a byte-order mark and CRLF do not change a trace', () => {
  const source = `setTimeout(() => console.log(1));\nsetImmediate(() => {});\n`;
  assert.deepEqual(run(`\uFEFF${source.replaceAll('\n', '\r\n')}`), run(source));
});

test('output that is not UTF-8 breaks no report', () => {
  const cwd = folder({ 'app.js': 'process.stdout.write(Buffer.from([0x61, 0xff, 0xc3, 0x0a]));' });
  for (const command of ['run', 'explore']) {
    assert.match(JSON.stringify(report([command, 'app.js'], { cwd })), /"stdout":"a\uFFFD+\\n"/);
    for (const format of ['text', 'html']) expectExit(loopsim([command, 'app.js', '--format', format], { cwd }), 0);
  }
});

test('the tutorial program prints 105 ms, and its outcomes fold by callback order', () => {
  const args = ['scenarios/programs/timer-delay.js', '--disk-latency', '95'];
  assert.match(report(['run', ...args]).stdout, /^105 ms/);
  expectExit(loopsim(['explore', ...args, '--seeds', '200']), 0, /printed times/);
});

test('the compile cache is never written', () => {
  const call = nodeMajor < 22 ? '?.' : ''; // Node 20 has no compile cache.
  for (const load of [`require('module')`, `process.getBuiltinModule('node:module')`]) {
    const source = `${load}.enableCompileCache${call}('cache'); require('./other.js');
      ${load}.flushCompileCache${call}();`;
    const cwd = folder({ 'app.js': source, 'other.js': 'import("./last.mjs")', 'last.mjs': '' });
    expectExit(loopsim(['explore', 'app.js'], { cwd }), 0);
    assert.deepEqual(fs.readdirSync(cwd).sort(), ['app.js', 'last.mjs', 'other.js']);
  }
});
