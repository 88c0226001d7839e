'use strict';
// Programs with one possible outcome, held against the real Node that runs this test. An exploration executes a
// program at least twice in one process, and a trace once more, so each case also tests that no state leaks.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { execute, folder, report } = require('./harness.js');

/** @typedef {string | Record<string, string | Buffer | object>} Files The first is the entry; a string is app.js. */

/**
 * @param {Files} given
 * @param {string[]} [args]
 */
function expectSameAsNode(given, args = []) {
  const files = typeof given === 'string' ? { 'app.js': given } : given;
  const [entry] = Object.keys(files);
  const cwd = folder(files);
  const real = execute(process.execPath, [entry, ...args], { cwd });
  assert.notEqual(real.stdout, '', real.stderr);
  const expected = { stdout: real.stdout, exit_code: real.code };
  const pick = (/** @type {any} */ { stdout, exit_code }) => ({ stdout, exit_code });
  assert.deepEqual(report(['explore', entry, '--seeds', '20', '--', ...args], { cwd }).outcomes.map(pick), [expected]);
  assert.deepEqual(pick(report(['run', entry, '--', ...args], { cwd })), expected);
}

/** @type {Record<string, Files>} */
const cases = {
  'the checks, warnings and fields of timers': `
    process.on('warning', (warning) => console.log(warning.name));
    for (const args of [[], ['x'], [() => {}, 1n]]) {
      try { setTimeout(...args); } catch (error) { console.log(error.name, error.code); }
    }
    for (const delay of [-1, NaN, 2 ** 31]) clearTimeout(setTimeout(() => {}, delay));
    const timer = setTimeout(function (a) { console.log(this === timer, a, timer._destroyed); }, 5, 'arg');
    console.log(timer.constructor.name, timer._idleTimeout, timer.hasRef(), typeof +timer);
    let beats = 0;
    setTimeout(() => {
      const beat = setInterval(() => { console.log('beat'); if (++beats === 2) beat._repeat = null; }, 1);
    }, 400);`,

  'timers/promises and AbortSignal.timeout': `
    const timers = require('timers/promises');
    (async () => {
      console.log(await timers.setTimeout(2, 'slept'), await timers.setImmediate('yielded'));
      await timers.scheduler.yield();
      console.log(await timers.setTimeout(5000, 0, { signal: AbortSignal.timeout(3) }).catch((e) => e.cause.name));
      let count = 0;
      for await (const value of timers.setInterval(1, 'beat')) if (++count === 2) break;
      console.log(count, await require('util').promisify(setTimeout)(1, 'promisified'));
    })();`,

  'AsyncLocalStorage across every kind of callback': `
    const storage = new (require('async_hooks').AsyncLocalStorage)();
    console.log(storage.getStore());
    storage.run('store', () => setTimeout(() => setImmediate(() => process.nextTick(async () => {
      await null;
      require('crypto').randomBytes(1, () => queueMicrotask(() => console.log(storage.getStore())));
    }))));`,

  'Date as a class': `
    class Day extends Date {}
    console.log(new Date(0), Date.UTC(2000, 1), Date.parse('2001-02-03'), Date.name, Date.length, typeof Date());
    console.log(new Day(5) instanceof Date, new Date(5).constructor === Date,
      structuredClone(new Date(7)) instanceof Date);
    console.log(new Date(undefined), new Intl.DateTimeFormat('en', { timeZone: 'UTC' }).format(0));`,

  'pool work in crypto': `
    const crypto = require('crypto');
    const { promisify } = require('util');
    (async () => {
      console.log((await promisify(crypto.pbkdf2)('a', 'b', 10, 8, 'sha256')).toString('hex'));
      console.log((await promisify(crypto.pbkdf2)('a', 'c', 10, 8, 'sha256')).fill(1, 4).toString('hex'));
      console.log(crypto.pbkdf2Sync('a', 'c', 10, 8, 'sha256').toString('hex'));
      console.log((await promisify(crypto.scrypt)('a', 'b', 8, { N: 16 })).toString('hex'));
      console.log(Buffer.from(await crypto.subtle.digest('SHA-1', Buffer.from('a'))).toString('hex'));
      console.log((await promisify(crypto.generateKeyPair)('ed25519')).publicKey.type);
      console.log((await promisify(crypto.randomBytes)(5)).length, await promisify(crypto.randomInt)(3, 4));
      console.log(crypto.randomUUID().length, crypto.getRandomValues(new Uint16Array(3)).length);
    })();`,

  'pool work in zlib': `
    const zlib = require('zlib');
    const { promisify } = require('util');
    (async () => {
      const text = 'loop '.repeat(20000);
      console.log(String(await promisify(zlib.gunzip)(await promisify(zlib.gzip)(text))) === text);
      console.log(String(zlib.brotliDecompressSync(await promisify(zlib.brotliCompress)('brotli'))));
      console.log(await promisify(zlib.inflate)('not deflated').catch((error) => error.code));
    })();`,

  'blobs, web streams and WebAssembly': `
    (async () => {
      console.log(await new Blob(['a', 'b']).text());
      for await (const chunk of new Blob(['c']).stream()) console.log(chunk);
      console.log(await WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])));
    })();`,

  'the console and the standard streams': `
    console.count(); console.group('group'); console.table([{ a: 1 }]); console.error('dropped');
    process.stdout.write('6869', 'hex');
    process.stdout.write(Buffer.from(' é\\n'), () => console.log('written', process.stdout.isTTY, process.stdout.fd));
    require('stream').Readable.from(['piped\\n']).pipe(process.stdout);`,

  'changes to everything that runs share': `
    const events = require('events'), util = require('util'), path = require('path');
    console.log(typeof leaked, [].extra, Math.abs(-1), process.env.LEAKED, events.defaultMaxListeners, path.extra,
      Error.stackTraceLimit > 1, { a: { b: { c: { d: 1 } } } }, process.title === 'x', process.argv.length,
      process.listenerCount('SIGINT'), globalThis[Symbol.for('s')], typeof AbortController, typeof performance,
      events.prototype.extra, process.extra, performance.getEntriesByType('mark').length, typeof structuredClone);
    performance.mark('mark');
    leaked = 1;
    Object.defineProperty(Array.prototype, 'extra', { value: 1 });
    Object.defineProperty(path, 'extra', { get: () => 1 });
    Math.abs = () => 0;
    process.env.LEAKED = process.extra = events.prototype.extra = globalThis[Symbol.for('s')] = 1;
    events.defaultMaxListeners = Error.stackTraceLimit = util.inspect.defaultOptions.depth = 1;
    process.title = 'x';
    process.argv.push('more');
    process.on('SIGINT', () => {});
    globalThis.AbortController = globalThis.performance = 1;
    delete globalThis.structuredClone;
    console.log = setTimeout = null;`,

  'a change that cannot be undone': `console.log(Object.isFrozen(Math)); Object.freeze(Math);`,

  'process.exit inside try, with work still queued': `
    process.on('exit', (code) => console.log('exit', code));
    const spin = async () => { for (;;) await null; };
    setTimeout(() => {
      spin();
      process.nextTick(() => console.log('tick'));
      for (;;) try { process.exit(259); } catch { console.log('caught'); } finally { console.log('finally'); }
    });`,

  'a throw in an exit listener': `process.on('exit', () => { console.log('exit'); throw new Error('late'); });`,
  'an exit listener that changes the code of a crash': `
    process.on('exit', (code) => { console.log(code); process.exitCode = 5; });
    queueMicrotask(() => { throw 'text'; });
    queueMicrotask(() => console.log('never'));`,
  'a capture callback': `
    process.setUncaughtExceptionCaptureCallback((error) => console.log('captured', error));
    setImmediate(() => { throw 1; });`,
  'the async frames of a stack': `
    async function inner() { await null; console.log(new Error().stack.match(/(async )?(inner|outer)/g)); }
    (async function outer() { await inner(); })();`,
  'a stack overflow': `const f = () => f(); try { f(); } catch (error) { console.log(error.name); } f();`,
  'a domain': `
    const domain = require('domain').create();
    domain.on('error', (error) => console.log('domain', error.message));
    domain.run(() => setTimeout(() => { throw new Error('inside'); }));`,

  'CommonJS files, packages and JSON': {
    'app.js': `
      console.log(require.main === module, module.id, require('./lib').next(), require('./lib.js').next());
      console.log(require('pkg'), require('./data.json').count++, Object.keys(require.cache).length, this === exports);
      delete require.cache[require.resolve('./lib')];
      console.log(require('./lib').next());
      try { require('./missing'); } catch (error) { console.log(error.code); }
      try { require('./broken'); } catch (error) { console.log(error.name); }
      import('./late.mjs').then((late) => console.log(late.next()));`,
    'lib.js': 'let count = 0; exports.next = () => ++count;',
    'late.mjs': 'let count = 0; export const next = () => ++count;',
    'broken.js': 'let let;',
    'data.json': { count: 0 },
    'node_modules/pkg/package.json': { exports: { require: './main.js' } },
    'node_modules/pkg/main.js': 'module.exports = "package";',
  },

  'ES modules that import each kind of module': {
    'app.js': `
      import { next } from './lib.js';
      import common, { named } from './common.cjs';
      import { setTimeout as sleep } from 'node:timers/promises';
      import { createRequire } from 'node:module';
      process.nextTick(() => console.log('tick'));
      queueMicrotask(() => console.log('microtask'));
      console.log(next(), common.next(), named, import.meta.url.endsWith('/app.js'), Math.extra);
      Math.extra = 1;
      await sleep(1);
      console.log(createRequire(import.meta.url)('./common.cjs').next(), (await import('./lib.js')).next());
      console.log(await import('./missing.js').catch((error) => error.code));`,
    'lib.js': 'let count = await 0; export const next = () => ++count;',
    'common.cjs': 'let count = 0; exports.next = () => ++count; exports.named = "named";',
    'package.json': { type: 'module' },
  },

  'a byte-order mark, CRLF and non-ASCII text, in a path with spaces': {
    'my földer/the app.js': "\uFEFFconsole.log('né 😀', require('./b c'));\r\nconsole.log(`a\r\nb`);\r\n",
    'my földer/b c.js': '#!/usr/bin/env node\r\nmodule.exports = 1;\r\n',
  },
  'a module whose tick throws leaves the rest of its drain for later': {
    'app.mjs': `
      process.on('uncaughtException', () => {});
      setTimeout(() => console.log('timer'), 1);
      process.nextTick(() => Promise.resolve().then(() => console.log('reaction')));
      process.nextTick(() => { throw new Error('handled'); });
      for (const end = Date.now() + 5; Date.now() < end; );`,
  },
  'a module with a shebang, in a path with a per cent sign': { '100% a#b/app.mjs': '#!/bin/node\r\nconsole.log(1);' },
};

if (process.features.require_module) {
  cases['require of an ES module, and a module known only by its syntax'] = {
    'app.js': `import './common.cjs'; process.nextTick(console.log, 'tick'); await null; console.log('await');`,
    'common.cjs': `console.log(require('./lib.mjs').next());`,
    'lib.mjs': 'let count = 0; export const next = () => ++count;',
  };
}

if (process.features.typescript) {
  cases['TypeScript as CommonJS'] = { 'app.ts': 'const a: number = 1; setTimeout((): void => console.log(a));' };
  cases['TypeScript as a module'] = {
    'app.ts': `import { type A, a } from './lib.ts'; const b: A = await a; console.log(b);`,
    'lib.ts': 'export type A = number; export const a: A = 2;',
  };
}

for (const [name, files] of Object.entries(cases)) test(name, () => expectSameAsNode(files));

test('arguments reach the program', () => {
  expectSameAsNode('console.log(process.argv.slice(2), process.argv[1] === __filename, process.execArgv);', [
    '--seed',
    'a b',
    '',
  ]);
});
