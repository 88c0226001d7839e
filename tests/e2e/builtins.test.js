'use strict';
// Parts of Node's library that reach the disk, the clock or random values by a way of their own.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { execute, expectExit, folder, loopsim, outputs, report } = require('./harness.js');

/** @param {string} id */
const hasModule = (id) => execute(process.execPath, ['-e', `require('node:${id}')`]).code === 0;

/**
 * Explores a program, and checks that its directory is unchanged.
 * @param {string} source
 * @param {{files?: Record<string, string>, env?: Record<string, string>}} [options]
 */
function exploreInDirectory(source, { files = {}, env } = {}) {
  const cwd = folder({ 'app.js': source, ...files });
  const result = loopsim(['explore', 'app.js', '--format', 'json', '--seeds', '20'], { cwd, env });
  assert.deepEqual(fs.readdirSync(cwd).sort(), ['app.js', ...Object.keys(files)].sort());
  return result;
}

/** @type {(...args: Parameters<typeof exploreInDirectory>) => string[]} */
function listOutputs(source, options) {
  const result = exploreInDirectory(source, options);
  expectExit(result, 0);
  return outputs(JSON.parse(result.stdout));
}

if (hasModule('sqlite')) {
  const OPEN = `const { DatabaseSync } = require('node:sqlite'); const db = new DatabaseSync(':memory:');`;

  test('SQLite works in memory, on the simulated clock and random values', () => {
    const source = `${OPEN}
      db.exec("CREATE TABLE t (n, at DEFAULT CURRENT_TIMESTAMP); CREATE INDEX i ON t (date(at))");
      db.exec("ATTACH ':memory:' AS b");
      setTimeout(() => {
        db.prepare("INSERT INTO t (n) VALUES ('attach; vacuum into')").run();
        const row = db.prepare(\`SELECT n, unixepoch(at) AS at, unixepoch() AS now, date('2020-01-31', '+1 day') AS day,
          typeof(unixepoch('now')) AS type, hex(randomblob(8)) || random() AS random FROM t\`).get();
        const seconds = Math.floor(Date.now() / 1000);
        console.log(row.n, seconds - row.at < 2, seconds - row.now < 2, row.day, row.type, row.random);
      }, 3600e3);`;
    const [output, ...others] = listOutputs(source);
    assert.deepEqual(others, []);
    assert.match(output, /^attach; vacuum into true true 2020-02-01 integer [0-9A-F]{16}-?\d+\n$/);
  });

  for (const call of [
    `new DatabaseSync('app.db')`,
    `new DatabaseSync(Buffer.from('app.db'), { open: false })`,
    `new db.constructor(require('url').pathToFileURL('app.db'))`,
    `db.exec("SELECT 1; /* copy */ attach 'app.db' AS other; CREATE TABLE other.t (n)")`,
    `db.prepare('ATTACH ? AS other').run('app.db')`,
    `db.exec("VACUUM main INTO 'app.db'")`,
    `require('node:sqlite').backup(db, 'app.db')`,
  ]) {
    test(`${call} is refused`, () => {
      expectExit(
        exploreInDirectory(`${OPEN}\ntry { ${call}; } catch {}`),
        2,
        /app\.js:2: .*sqlite.* is not simulated/i,
      );
    });
  }
}

if (hasModule('ffi')) {
  test('node:ffi is refused', () => {
    expectExit(exploreInDirectory(`require('node:ffi').dlopen('libc.so.6', {})`), 2, /ffi\.dlopen is not simulated/);
  });
}

if ('ZipFile' in require('node:zlib')) {
  test('zlib.ZipFile reads the simulated disk', () => {
    const source = `const zlib = require('zlib');
      const entry = zlib.ZipEntry.createSync('note.txt', Buffer.from('text'));
      require('fs').writeFileSync('a.zip', Buffer.concat([...zlib.createZipArchiveSync([entry])]));
      console.log(zlib.ZipFile.openSync('a.zip').getSync('note.txt').contentSync().toString());`;
    assert.deepEqual(listOutputs(source), ['text\n']);
  });
}

test('process.loadEnvFile and process.binding use the simulated disk', () => {
  const source = `require('fs').writeFileSync('.env', 'ADDED=new\\nKEPT=new');
    process.loadEnvFile();
    console.log(process.env.ADDED, process.env.KEPT, process.binding('fs').existsSync('.env'));
    process.binding('fs').mkdir('made', 0o777, false);`;
  assert.deepEqual(listOutputs(source, { env: { KEPT: 'old' } }), ['new old true\n']);
});

test("Node's library stamps files with the simulated clock", () => {
  const source = `setTimeout(() => console.log(Math.abs(new File([], 'a').lastModified - Date.now()) < 999), 3600e3);`;
  assert.deepEqual(listOutputs(source), ['true\n']);
});

test('a program may replace the globals that the driver uses', () => {
  const source = `const { log } = console, fs = require('fs'), net = require('net');
    for (const name of 'process Buffer Date Error Map Math Number Object Promise Reflect Set String'.split(' ')) {
      globalThis[name] = undefined;
    }
    fs.writeFile('a', 'text', () => fs.readFile('a', 'utf8', (error, text) => {
      const server = net.createServer((socket) => socket.end(text)).listen(0, '127.0.0.1', () => {
        net.connect(server.address().port, '127.0.0.1')
          .on('data', (data) => setTimeout(() => server.close(log('' + data))));
      });
    }));`;
  assert.deepEqual(listOutputs(source), ['text\n']);
});

for (const [option, file, load] of [
  ['--require', 'pre load.js', `const fs = require('fs');`],
  ['--import', 'pre load.mjs', `import fs from 'fs';`],
]) {
  test(`what NODE_OPTIONS=${option} loads is simulated with the program`, () => {
    const preload = `${load} fs.writeFileSync('mark', ''); globalThis.state = { runs: 0 }; console.log('preloaded');`;
    const source = `setImmediate(() => state.runs++);
      setTimeout(() => console.log(state.runs, require('fs').existsSync('mark'), process.env.NODE_OPTIONS));`;
    const NODE_OPTIONS = `--no-deprecation ${option} "./${file}"`;
    const actual = listOutputs(source, { files: { [file]: preload }, env: { NODE_OPTIONS } });
    const isInPoll = option === '--import' && parseInt(process.versions.node) < 22;
    const expected = (isInPoll ? [1] : [0, 1]).map((runs) => `preloaded\n${runs} true ${NODE_OPTIONS}\n`);
    assert.deepEqual(actual, expected);
  });
}

test("Node's own diagnostic files are not written", () => {
  const env = {
    NODE_COMPILE_CACHE: 'cache',
    NODE_V8_COVERAGE: 'coverage',
    NODE_OPTIONS: '--trace-event-categories node --redirect-warnings=warnings.txt',
  };
  const source = `process.emitWarning('w'); console.log(process.env.NODE_COMPILE_CACHE);`;
  assert.deepEqual(listOutputs(source, { env }), ['cache\n']);
});

test('loopsim finds the race in a test of an Express server, and passes the fixed twin', () => {
  const cwd = path.join(__dirname, 'express');
  const verdicts = ['counter.flaky.js', 'counter.fixed.js'].map((file) => report(['explore', file], { cwd }));
  assert.deepEqual(
    verdicts.map(({ code, tests }) => [code, tests[0].verdict]),
    [
      [1, 'flaky'],
      [0, 'holds'],
    ],
  );
});
