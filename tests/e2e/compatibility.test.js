'use strict';
// The driver notices a Node that it does not fit, and says that the fault is loopsim's.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { BINDINGS, MODULES, indexEntry } = require('../../sim/host/driver/node_compat_manifest.js');
const { execute, expectExit, folder, loopsim, root } = require('./harness.js');

const BLAMES_LOOPSIM = new RegExp(
  `loopsim is not compatible with Node ${process.versions.node}: .*fault is in loopsim`,
);

/**
 * Explores a program under a Node that `change` has altered, with an empty cache.
 * @param {string} change Runs before the driver, with `internalBinding` in scope.
 * @param {string} source
 */
function exploreOnAlteredNode(change, source) {
  const cwd = folder({
    'app.js': source,
    'change.js': `const { internalBinding } = require('internal/test/binding');\n${change}`,
    node: `#!/bin/sh\nexec '${process.execPath}' --require "$(dirname "$0")/change.js" "$@"\n`,
  });
  fs.chmodSync(path.join(cwd, 'node'), 0o755);
  const result = loopsim(['explore', 'app.js', '--runtime', './node', '--seeds', '5'], {
    cwd,
    env: { XDG_CACHE_HOME: folder() },
  });
  assert.deepEqual(fs.readdirSync(cwd).sort(), ['app.js', 'change.js', 'node']);
  return result;
}

test('the manifest lists every module and every binding function of this Node', () => {
  const script = `const { internalBinding } = require('internal/test/binding');
    const sources = internalBinding('builtins').natives;
    const names = new Set(Object.values(sources).join().match(/(?<=internalBinding\\(')\\w+/g));
    const functions = [];
    for (const name of names) {
      let binding = {};
      try { binding = internalBinding(name); } catch {} // Left out of this build.
      for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(binding))) {
        if (typeof value === 'function') functions.push([name, key]);
      }
    }
    JSON.stringify({ functions, modules: Object.keys(sources).filter((id) => !id.startsWith('internal/')) })`;
  const { functions, modules } = JSON.parse(execute(process.execPath, ['--expose-internals', '-p', script]).stdout);
  assert.ok(functions.length > 400 && modules.length > 60);
  const unlistedModules = modules.filter((id) => !indexEntry(MODULES).has(id));
  const unlistedFunctions = functions.filter(([name, key]) => !indexEntry(BINDINGS[name] ?? {}).has(key));
  assert.deepEqual([unlistedModules, unlistedFunctions], [[], []]);
});

test('only the compatibility layer names a private module or binding', () => {
  const directory = path.join(root, 'sim/host/driver');
  const files = fs.readdirSync(directory).filter((name) => !name.startsWith('node_compat'));
  assert.ok(files.length > 30);
  const privateName = /internalBinding|\binternal\\?\/|nodejs\.internal|'_(http|tls|stream)_/;
  const offenders = files.filter((name) => privateName.test(fs.readFileSync(path.join(directory, name), 'utf8')));
  assert.deepEqual(offenders, []);
});

test('a program can load every public module', () => {
  const source = `for (const id of require('module').builtinModules) if (!/^(node:)?test/.test(id)) require(id);
    console.log('loaded');`;
  expectExit(loopsim(['run', 'app.js', '--format', 'stdout'], { cwd: folder({ 'app.js': source }) }), 0, /^loaded$/m);
});

const CATCH_ALL = `process.on('uncaughtException', () => {});`;

for (const [name, change, source, cause] of [
  [
    'a member of a binding that every program needs',
    `delete internalBinding('timers').scheduleTimer`,
    '',
    /its binding timers has no scheduleTimer/,
  ],
  [
    'a private module',
    `require('internal/modules/helpers').loadBuiltinModule('fs', 'fs').constructor.map.delete('internal/http')`,
    '',
    /it has no module internal\/http/,
  ],
  [
    'a member of another binding',
    `delete internalBinding('crypto').RandomBytesJob`,
    '',
    /its binding crypto has no RandomBytesJob/,
  ],
]) {
  test(`the loss of ${name} is reported`, () =>
    expectExit(exploreOnAlteredNode(change, source), 2, BLAMES_LOOPSIM, cause));
}

test('an unknown binding function is refused when it is called, and not before', () => {
  const change = `internalBinding('os').touch = () => require('fs').writeFileSync('escaped', '');
    require('os').touch = () => internalBinding('os').touch();`;
  const result = exploreOnAlteredNode(change, `${CATCH_ALL} try { require('os').touch(); } catch {}`);
  expectExit(result, 2, BLAMES_LOOPSIM, /the native function os\.touch is unknown/);
  expectExit(exploreOnAlteredNode(change, `require('os').hostname()`), 0);
});

test('a known function that has begun to write to the disk is stopped by the kernel', () => {
  const change = `const { mkdir } = internalBinding('fs');
    internalBinding('os').getLoadAvg = () => mkdir('escaped', 0o777, false);`;
  const result = exploreOnAlteredNode(change, `${CATCH_ALL} try { require('os').loadavg(); } catch {}`);
  expectExit(result, 2, BLAMES_LOOPSIM, /the kernel stopped system call \d+/);
});

test('an unknown method of a native class is refused', () => {
  const change = `internalBinding('tcp_wrap').TCP.prototype.setColour = () => {};`;
  const source = `const server = require('net').createServer().listen(0); server._handle.setColour();`;
  expectExit(exploreOnAlteredNode(change, source), 2, BLAMES_LOOPSIM, /TCP\.setColour is unknown/);
});

test('a failed probe disables its area, and no other', () => {
  // As a release would that takes the date from a function which the driver does not patch.
  const change = `const http = require('internal/http');
    const date = new Date(0).toUTCString();
    for (const [name, text] of [['utcDate', date], ['utcDateHeader', 'Date: ' + date + '\\r\\n']]) {
      const real = () => text;
      if (name in http) Object.defineProperty(http, name, { value: real, writable: true, configurable: true });
    }
    const { defineProperty } = Object;
    Object.defineProperty = (owner, key, it) =>
      (/^utcDate/.test(String(key)) ? owner : defineProperty(owner, key, it));`;
  const result = exploreOnAlteredNode(change, `${CATCH_ALL} require('http').createServer();`);
  expectExit(result, 2, BLAMES_LOOPSIM, /the self-test of http failed \(.*the Date header is real/);
  expectExit(exploreOnAlteredNode(change, `require('fs').stat('.', () => {});`), 0);
});

test('a failed probe of the clock refuses every program', () => {
  const change = `performance.now = () => 0;`;
  expectExit(exploreOnAlteredNode(change, ''), 2, BLAMES_LOOPSIM, /the self-test of clock failed/);
});

test("an exception in the driver is not reported as the program's", () => {
  const change = `internalBinding('cares_wrap').canonicalizeIP = undefined;`;
  const source = `require('net').createServer().listen(0, '::1');`;
  expectExit(exploreOnAlteredNode(change, source), 2, BLAMES_LOOPSIM, /canonicalizeIP is not a function/);
});

test('the self-test runs once for a binary, and needs no cache', () => {
  const cwd = folder({
    'app.js': '',
    node: `#!/bin/sh\necho >>"$(dirname "$0")/starts"\nexec '${process.execPath}' "$@"\n`,
  });
  fs.chmodSync(path.join(cwd, 'node'), 0o755);
  const countStarts = (cacheDirectory) => {
    fs.writeFileSync(path.join(cwd, 'starts'), '');
    expectExit(loopsim(['run', 'app.js', '--runtime', './node'], { cwd, env: { XDG_CACHE_HOME: cacheDirectory } }), 0);
    return fs.statSync(path.join(cwd, 'starts')).size;
  };
  const cacheDirectory = folder();
  const firstCount = countStarts(cacheDirectory);
  assert.ok(firstCount > 1);
  assert.equal(countStarts(cacheDirectory), 1);
  assert.equal(countStarts('/dev/null/cache'), firstCount);
});
