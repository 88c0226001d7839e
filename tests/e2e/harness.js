'use strict';
// Drives the built binary as a user would. LOOPSIM names it; programs run under the Node that runs the test.

const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const root = path.resolve(__dirname, '../..');
const binary = path.resolve(process.env.LOOPSIM ?? path.join(root, 'build/loopsim'));
const nodeMajor = parseInt(process.versions.node);

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'loopsim-test-')));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));

/**
 * @typedef {{cwd?: string, input?: string | Buffer, env?: Record<string, string | undefined>}} Launch
 * @typedef {{code: number | null, signal: string | null, stdout: string, stderr: string}} Result
 */

/** @param {Launch} launch */
function spawnOptions({ cwd = root, input, env }) {
  const PATH = path.dirname(process.execPath) + path.delimiter + process.env.PATH;
  const inherited = { ...process.env, NODE_TEST_CONTEXT: undefined, NO_COLOR: undefined, TERM: 'xterm' };
  return { cwd, input, env: { ...inherited, PATH, LOOPSIM: binary, ...env }, timeout: 300_000, killSignal: 'SIGKILL' };
}

/**
 * Makes a folder that lasts until the test file ends.
 * @param {Record<string, string | Buffer | object>} [files] By relative path. An object is written as JSON.
 */
function folder(files = {}) {
  const top = fs.mkdtempSync(path.join(scratch, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(top, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  }
  return top;
}

/**
 * Runs any command to its end, by default in the top folder of the project.
 * @param {string} command
 * @param {string[]} args
 * @param {Launch} [launch]
 * @returns {Result}
 */
function execute(command, args, launch = {}) {
  const done = spawnSync(command, args, { ...spawnOptions(launch), encoding: 'utf8', maxBuffer: 1 << 29 });
  if (done.error && done.error.code !== 'EPIPE') throw done.error;
  return { code: done.status, signal: done.signal, stdout: done.stdout, stderr: done.stderr };
}

/** @type {(args: string[], launch?: Launch) => Result} */
const loopsim = (args, launch) => execute(binary, args, launch);

/**
 * Runs a line of bash, in which "$LOOPSIM" is the binary.
 * @type {(line: string, launch?: Launch) => Result}
 */
const shell = (line, launch) => execute('bash', ['-o', 'pipefail', '-c', line], launch);

/**
 * Starts loopsim without waiting, for tests that send it signals.
 * @param {string[]} args
 * @param {Launch} [launch]
 * @returns {{child: import('node:child_process').ChildProcess, done: Promise<Result>}}
 */
function start(args, launch = {}) {
  const child = spawn(binary, args, spawnOptions(launch));
  const text = { stdout: '', stderr: '' };
  for (const name of Object.keys(text)) child[name].setEncoding('utf8').on('data', (chunk) => (text[name] += chunk));
  child.stdin.end(launch.input);
  return { child, done: new Promise((done) => child.on('close', (code, signal) => done({ code, signal, ...text }))) };
}

/**
 * Gives the JSON report of a command, with loopsim's own exit code as `code`.
 * @param {string[]} args The command's name first.
 * @param {Launch} [launch]
 */
function report([command, ...args], launch) {
  const { code, stdout, stderr } = loopsim([command, '--format', 'json', ...args], launch);
  assert.notEqual(stdout, '', `exit code ${code} and no report: ${stderr}`);
  return { ...JSON.parse(stdout), code };
}

/**
 * Saves a program as app.js, and gives the report of a command on it.
 * @type {(command: string, source: string, args: string[]) => any}
 */
const reportOn = (command, source, args) => report([command, 'app.js', ...args], { cwd: folder({ 'app.js': source }) });

/** @type {(source: string, ...args: string[]) => any} */
const run = (source, ...args) => reportOn('run', source, args);

/** @type {(source: string, ...args: string[]) => any} */
const explore = (source, ...args) => reportOn('explore', source, args);

/**
 * What each outcome of an exploration printed, sorted.
 * @type {(exploration: {outcomes: {stdout: string}[]}) => string[]}
 */
const outputs = (exploration) => exploration.outcomes.map((outcome) => outcome.stdout).sort();

/**
 * Asserts an exit code, and that standard output and error together match each pattern.
 * @param {Result} result
 * @param {number} code
 * @param {...RegExp} patterns
 */
function expectExit(result, code, ...patterns) {
  const text = result.stdout + result.stderr;
  assert.equal(result.code, code, `exit code ${result.code ?? result.signal}, not ${code}:\n${text}`);
  for (const pattern of patterns) assert.match(text, pattern);
}

module.exports = {
  binary,
  execute,
  expectExit,
  explore,
  folder,
  loopsim,
  nodeMajor,
  outputs,
  report,
  root,
  run,
  shell,
  start,
};
