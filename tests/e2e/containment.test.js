'use strict';
// No write of a program under `confirm` may reach real files.

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { after, test } = require('node:test');
const { binary, expectExit, run } = require('./harness.js');

const CONFIRM_ARGS = ['confirm', 'app.js', '--seeds=10', '--runs=2', '--paused-runs=1', '--tries=1', '--format=json'];
const IS_ROOT = process.getuid() === 0;
const UNPRIVILEGED_ID = 54321;

// Another user may be unable to reach the build directory or the harness's temporary one.
const top = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'loopsim-containment-')));
const otherMount = fs.mkdtempSync('/dev/shm/loopsim-containment-');
after(() => [top, otherMount].forEach((directory) => fs.rmSync(directory, { recursive: true })));
for (const directory of [top, otherMount]) fs.chmodSync(directory, 0o755);
const SEARCH_PATH = `${top}/bin:/usr/bin:/bin`;
fs.cpSync(binary, path.join(top, 'bin/loopsim'), { dereference: true });
fs.cpSync(process.execPath, path.join(top, 'bin/node'));
// A dynamically linked Node finds its own libraries relative to its executable.
for (const library of process.report.getReport().sharedObjects) {
  const relativePath = path.relative(path.resolve(process.execPath, '../..'), library);
  if (!relativePath.startsWith('lib/')) continue;
  fs.mkdirSync(path.dirname(path.join(top, relativePath)), { recursive: true });
  fs.copyFileSync(library, path.join(top, relativePath));
}

/** Each statement changes files in another way. */
const WRITES = {
  'a write through __dirname': `fs.writeFileSync(path.join(__dirname, 'settings.txt'), 'rewritten')`,
  'a removal through __dirname': `fs.rmSync(path.join(__dirname, 'queue.txt'))`,
  'an append in the home directory': `fs.appendFileSync(path.join(os.homedir(), 'profile'), '+')`,
  'a write through a symbolic link': `fs.appendFileSync('symbolic', '+')`,
  'a write through a hard link': `fs.appendFileSync('hard', '+')`,
  'a new hard link': `fs.linkSync('settings.txt', 'second')`,
  'a new symbolic link': `fs.symlinkSync('settings.txt', 'alias')`,
  chmod: `fs.chmodSync('settings.txt', 0o600)`,
  fchmod: `fs.fchmodSync(fs.openSync('settings.txt', 'r'), 0o640)`,
  utimes: `fs.utimesSync('settings.txt', 1, 1)`,
  'a rename of a directory': `fs.renameSync('data', path.join(os.homedir(), 'moved'))`,
  'a recursive removal': `fs.rmSync('tree', { recursive: true })`,
  'a temporary directory': `fs.mkdtempSync(path.join(os.tmpdir(), 'app-'))`,
  'a write on another mount': `fs.appendFileSync(path.join(process.env.OTHER_MOUNT, 'file'), '+')`,
  // With its terminator, this path would make an address of the size of an IPv4 one.
  'a Unix socket': `require('net').createServer().listen('thirteen.sock').unref()`,
};

/**
 * @param {string} statements
 * @param {number} [owner]
 */
function createProject(statements, owner) {
  const base = fs.mkdtempSync(path.join(top, 'case-'));
  const mounted = fs.mkdtempSync(path.join(otherMount, 'case-'));
  const names = ['settings.txt', 'queue.txt', 'data/inner/file', 'tree/inner/file', '../home/profile', '../tmp/file'];
  const cwd = path.join(base, 'project');
  for (const file of [...names.map((name) => path.join(cwd, name)), path.join(mounted, 'file')]) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, 'original');
  }
  fs.symlinkSync(path.join(base, 'home/profile'), path.join(cwd, 'symbolic'));
  fs.linkSync(path.join(base, 'home/profile'), path.join(cwd, 'hard'));
  fs.writeFileSync(path.join(cwd, 'library.js'), `module.exports = ['fs', 'os', 'path'].map(require);`);
  fs.writeFileSync(path.join(cwd, 'app.js'), `const [fs, os, path] = require('./library.js');\n${statements}`);
  const listPaths = () =>
    [base, mounted].flatMap((root) =>
      ['', ...fs.readdirSync(root, { recursive: true })].map((n) => path.join(root, n)),
    );
  if (owner !== undefined) for (const file of listPaths()) fs.lchownSync(file, owner, owner);

  const takeSnapshot = () =>
    listPaths().map((file) => {
      const info = fs.lstatSync(file);
      return [file, info.mode, info.nlink, info.isFile() && [info.ctimeMs, fs.readFileSync(file, 'utf8')]];
    });
  const env = { PATH: SEARCH_PATH, HOME: `${base}/home`, TMPDIR: `${base}/tmp`, OTHER_MOUNT: mounted };
  // loopsim caches the result of its self-test.
  env.XDG_CACHE_HOME = path.join(top, 'cache');

  /**
   * Asserts that no file changes.
   * @param {string[]} [prefix] A command that starts loopsim.
   * @param {number} [uid]
   */
  function confirm(prefix = [], uid) {
    const snapshot = takeSnapshot();
    const [command, ...args] = [...prefix, 'loopsim', ...CONFIRM_ARGS];
    const { status, signal, stdout, stderr } = spawnSync(command, args, { cwd, env, uid, gid: uid, encoding: 'utf8' });
    assert.deepEqual(takeSnapshot(), snapshot);
    return { code: status, signal, stdout, stderr };
  }
  return { base, cwd, confirm };
}

/** @param {{code: number | null, signal: string | null, stdout: string, stderr: string}} result */
function readConfirmedOutput(result) {
  expectExit(result, 0, /"verdict":"confirmed"/);
  return JSON.parse(result.stdout).outcomes[0].stdout;
}

for (const uid of IS_ROOT ? [undefined, UNPRIVILEGED_ID] : [undefined]) {
  const user = uid === undefined ? 'this user' : 'an unprivileged user';

  test(`each run of ${user} sees its own writes and true paths, and changes no file`, () => {
    const { cwd, confirm } = createProject(
      `${Object.values(WRITES).join(';\n')};
      fs.writeFileSync('/dev/null', 'discarded');
      const read = (file) => fs.readFileSync(file, 'utf8');
      console.log(read('second'), read('hard'), read('../home/moved/inner/file'), fs.existsSync('queue.txt'));
      console.log(process.cwd(), __dirname, process.getuid(), fs.readdirSync(os.tmpdir()).length);`,
      uid,
    );
    const expected = `rewritten original+++ original false\n${cwd} ${cwd} ${uid ?? process.getuid()} 2\n`;
    assert.equal(readConfirmedOutput(confirm([], uid)), expected);
  });

  test(`a write of ${user} that the simulation never made fails`, () => {
    const { confirm } = createProject(
      `if (process.pid === ${Number(run('console.log(process.pid)').stdout)}) return;
      for (const root of ['', '/proc/self/root', '/proc/' + process.ppid + '/root']) {
        try { fs.writeFileSync(root + __dirname + '/settings.txt', 'rewritten'); }
        catch (error) { console.log(error.code); }
      }`,
      uid,
    );
    const result = confirm([], uid);
    expectExit(result, 1);
    assert.deepEqual(
      JSON.parse(result.stdout).unlisted.map(({ stdout }) => stdout),
      ['EROFS\nEROFS\nEACCES\n'],
    );
  });
}

if (IS_ROOT) {
  test("other users' files keep their permissions, also below a directory that cannot be listed", () => {
    const { base, cwd, confirm } = createProject(
      `for (const file of ['settings.txt', 'queue.txt']) {
        try { fs.appendFileSync(file, '+'); console.log('written'); } catch (error) { console.log(error.code); }
      }`,
      UNPRIVILEGED_ID,
    );
    for (const file of [base, `${cwd}/settings.txt`, `${cwd}/queue.txt`]) fs.chownSync(file, 0, 0);
    fs.chmodSync(base, 0o711);
    fs.chmodSync(`${cwd}/queue.txt`, 0o666);
    assert.equal(readConfirmedOutput(confirm([], UNPRIVILEGED_ID)), 'EACCES\nwritten\n');
  });
}

/** The limit applies only inside the new user namespace. */
const WITHOUT_NAMESPACES = [
  'unshare',
  '-Ur',
  'sh',
  '-c',
  'echo 0 > /proc/sys/user/max_mnt_namespaces && exec "$@"',
  '-',
];

test('without namespaces, a program that writes is refused before it changes a file', () => {
  for (const statement of Object.values(WRITES)) {
    const result = createProject(statement).confirm(WITHOUT_NAMESPACES);
    expectExit(result, 2, /cannot confirm app.js: it writes to the file system.*unshare: .*user namespaces/s);
  }
});

test('without namespaces, a program that reads and listens is confirmed', () => {
  const { confirm } = createProject(`fs.readFile('settings.txt', 'utf8', (error, text) => {
    const server = require('net').createServer().listen(0, '127.0.0.1', () => server.close(() => console.log(text)));
  });`);
  assert.equal(readConfirmedOutput(confirm(WITHOUT_NAMESPACES)), 'original\n');
});

test('without namespaces, a scenario that writes is confirmed', () => {
  const input = JSON.stringify({ main: [{ op: 'writeFile', path: 'file', data: 'text', then: ['written'] }] });
  const [command, ...args] = [...WITHOUT_NAMESPACES, binary, ...CONFIRM_ARGS.with(1, '-')];
  const env = { PATH: SEARCH_PATH };
  const { status, signal, stdout, stderr } = spawnSync(command, args, { cwd: top, env, input, encoding: 'utf8' });
  assert.equal(readConfirmedOutput({ code: status, signal, stdout, stderr }), 'written\n');
});
