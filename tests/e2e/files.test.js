'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { execute, expectExit, explore, folder, loopsim, outputs, report, run } = require('./harness.js');

const STARTING_FILES = { 'real.txt': 'real text', 'folder/inner.txt': 'inner' };
const PRELUDE = "const fs = require('node:fs');";

/** @param {string} top */
const snapshot = (top) =>
  ['.', ...fs.readdirSync(top, { recursive: true }).sort()].map((name) => {
    const { mode, size, ctimeMs } = fs.statSync(path.join(top, name));
    return [name, mode, size, ctimeMs];
  });

for (const [program, ...args] of [['calls', 'sync'], ['calls', 'callback'], ['calls', 'promise'], ['descriptors']]) {
  test(`${[program, ...args].join(' ')}: as in Node, and the real disk is untouched`, () => {
    const file = path.join(__dirname, 'files', `${program}.js`);
    const real = execute(process.execPath, [file, ...args], { cwd: folder(STARTING_FILES) });
    expectExit(real, 0);

    const cwd = folder(STARTING_FILES);
    const before = snapshot(cwd);
    const simulated = report(['run', file, '--', ...args], { cwd });
    assert.deepEqual(simulated.stdout.split('\n'), real.stdout.split('\n'));
    assert.deepEqual(snapshot(cwd), before);
  });
}

test('two writes can tear', () => {
  const found = explore(`${PRELUDE}
    Promise.all([fs.promises.writeFile('f', 'long text'), fs.promises.writeFile('f', 'SHORT')])
      .then(() => console.log(fs.readFileSync('f', 'utf8')));`);
  assert.deepEqual(outputs(found), ['SHORT\n', 'SHORTtext\n', 'long text\n']);
});

test('a read can see a file between its truncation and its write', () => {
  const found = explore(`${PRELUDE}
    fs.writeFileSync('f', 'old');
    fs.writeFile('f', 'new', () => {});
    setTimeout(() => console.log(fs.readFileSync('f', 'utf8')), 1);`);
  assert.deepEqual(outputs(found), ['\n', 'new\n', 'old\n']);
});

test('a descriptor that is used after its close can lead to another file', () => {
  const found = run(`${PRELUDE}
    const stale = fs.openSync('a', 'w');
    fs.closeSync(stale);
    fs.openSync('b', 'w');
    fs.writeSync(stale, 'astray');
    console.log(fs.readFileSync('b', 'utf8'));`);
  assert.equal(found.stdout, 'astray\n');
});

test('nothing of one run reaches the next', () => {
  const found = explore(`${PRELUDE}
    const start = [fs.readdirSync('.'), fs.patched, process.umask(0o777), fs.openSync('app.js')];
    Object.defineProperty(fs, 'patched', { value: true });
    process.umask(0);
    process.chdir(fs.mkdtempSync('work-'));
    const print = () => console.log(JSON.stringify([start, process.cwd()]));
    fs.stat('.', () => console.log('a'));
    fs.stat('.', () => console.log('b'));
    process.on('exit', print);`);
  const lastLines = outputs(found).map((text) => text.split('\n')[2]);
  assert.equal(lastLines.length, 2);
  assert.equal(lastLines[0], lastLines[1]);
  assert.match(lastLines[0], /^\[\[\["app.js"\],null,\d+,17\],".*work-\w{6}"\]$/);
});

test("a file's times follow the timers that have fired", () => {
  const found = explore(`${PRELUDE}
    fs.writeFileSync('f', '1');
    setTimeout(() => {
      fs.appendFileSync('f', '2');
      const { birthtime, mtime } = fs.statSync('f');
      console.log(birthtime, mtime - birthtime);
    }, 250);`);
  assert.deepEqual(outputs(found), ['2030-01-01T00:00:00.000Z 250\n']);
});

test('ES modules get the simulated disk', () => {
  const cwd = folder({
    'app.mjs': `import fs, { readFileSync } from 'node:fs';
      import { writeFile } from 'fs/promises';
      await Promise.all([writeFile('a', '1'), fs.promises.writeFile('a', '2')]);
      console.log(readFileSync('a', 'utf8'));`,
  });
  assert.deepEqual(outputs(report(['explore', 'app.mjs'], { cwd })), ['1\n', '2\n']);
  assert.deepEqual(fs.readdirSync(cwd), ['app.mjs']);
});

const REFUSED = [
  ["fs.watch('.')", /app\.js:2: fs\.watch is not/],
  ["fs.watchFile('app.js', () => {})", /fs\.watchFile is not/],
  ["fs.promises.watch('.')", /fs\.promises\.watch is not/],
  ["fs.openAsBlob('app.js')", /fs\.openAsBlob is not/],
  ['fs.readFileSync(0)', /reading stdin is not/],
  ["fs.readFileSync('/dev/stdin')", /\/dev\/stdin is not/],
  ["fs.readFileSync('/dev/zero')", /\/dev\/zero is not/],
  ["fs.writeFileSync('new.js', ''); require('./new')", /app\.js:2: loading a module from a file that/],
  ["fs.writeFileSync('data.json', '2'); require('./data.json')", /loading a module from a file that/],
  ["fs.writeFileSync('new.mjs', ''); import('./new.mjs').catch(() => {})", /loading a module from a file that/],
];

for (const [statement, message] of REFUSED) {
  test(`refuses ${statement}`, () => {
    const cwd = folder({ 'app.js': `${PRELUDE}\ntry { ${statement}; } catch {}`, 'data.json': '1' });
    expectExit(loopsim(['explore', 'app.js'], { cwd }), 2, message);
    assert.deepEqual(fs.readdirSync(cwd), ['app.js', 'data.json']);
  });
}

test('a file past the limit cuts the run short', () => {
  const cwd = folder({ 'app.js': `${PRELUDE} fs.writeSync(fs.openSync('f', 'w'), 'x', 2 ** 40);` });
  expectExit(loopsim(['run', 'app.js'], { cwd }), 3, /256 MiB/);
});

test('a failed read shows who was waiting for it, where Node does', () => {
  const cwd = folder({
    'app.js': `${PRELUDE}\nasync function load() { await fs.promises.readFile('nope'); }\nload();`,
  });
  const simulated = loopsim(['run', 'app.js'], { cwd });
  expectExit(simulated, 1, /ENOENT: no such file/);
  const real = execute(process.execPath, ['app.js'], { cwd });
  assert.equal(/at async load \(app\.js:2:/.test(simulated.stdout), real.stderr.includes('at async load'));
});

test("a trace names the program's callback", () => {
  const cwd = folder({ 'app.js': `${PRELUDE}\nfs.stat('.', function measured() {});` });
  expectExit(loopsim(['run', 'app.js'], { cwd }), 0, /stat measured \(app\.js:2\)/);
});
