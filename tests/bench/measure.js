'use strict';

// Runs commands in a temporary folder, and measures them.

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const root = path.resolve(__dirname, '../..');
const binary = process.env.LOOPSIM ?? path.join(root, 'build/loopsim');
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'loopsim-bench-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));

// With this set, Node loads all its certificates as it starts, which would make a plain run look several times slower.
delete process.env.NODE_EXTRA_CA_CERTS;

/** @type {{clock: 'wall' | 'cpu'}} */
const settings = { clock: 'wall' };
const firstCore = /Cpus_allowed_list:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))?.[1] ?? '0';
const onOneCore = ['taskset', '-c', firstCore];

/** @typedef {(string | number)[]} Command */

/** @type {(...args: Command) => Command} */
const loopsim = (...args) => [binary, ...args];
/** @type {(...args: Command) => Command} */
const node = (...args) => [process.execPath, ...args];

/** @type {(name: string, content: string | object) => string} Saves a text, or else JSON, and returns its path. */
function save(name, content) {
  const file = path.join(folder, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
  return file;
}

/**
 * Returns what the command prints. Work that ends in another way than expected must not be timed as if it were done.
 * @param {Command} command
 * @param {{codes?: number[], input?: string, discard?: boolean}} [options]
 */
function execute(command, { codes = [0], input = '', discard = false } = {}) {
  const [file, ...args] = command.map(String);
  const { error, status, stdout, stderr } = spawnSync(file, args, {
    cwd: folder,
    input,
    stdio: ['pipe', discard ? 'ignore' : 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: 1 << 29,
  });
  if (error) throw error;
  assert.ok(codes.includes(status ?? -1), `${command.join(' ')} ended with ${status}: ${stderr}`);
  return stdout;
}

/** @type {(values: number[]) => number} */
function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * The median time of a whole process in seconds, its last exit code and, with `keep`, what it printed.
 * @param {Command} command
 * @param {{runs?: number, codes?: number[], allCores?: boolean, keep?: boolean}} [options]
 */
function time(command, { runs = 3, codes = [0], allCores = false, keep = false } = {}) {
  const [figures, printed] = [path.join(folder, 'figures'), path.join(folder, 'printed')];
  const line = command.map((word) => `'${String(word).replaceAll("'", `'\\''`)}'`).join(' ');
  const options = ['--shell=none', '--ignore-failure', '--runs', runs, '--output', keep ? printed : 'null'];
  execute([...(allCores ? [] : onOneCore), 'hyperfine', ...options, '--export-json', figures, line]);
  const [result] = JSON.parse(fs.readFileSync(figures, 'utf8')).results;
  for (const code of result.exit_codes) assert.ok(codes.includes(code), `${command.join(' ')} ended with ${code}`);
  return {
    seconds: settings.clock === 'cpu' && !allCores ? result.user + result.system : result.median,
    code: result.exit_codes.at(-1),
    output: keep ? fs.readFileSync(printed, 'utf8') : '',
  };
}

/**
 * The seconds that a peer reports for its work alone, of which it must have done `count`.
 * @type {(command: Command, count: number, input?: string) => number}
 */
function timePeer(command, count, input) {
  const report = JSON.parse(
    execute([...onOneCore, ...command], { input })
      .trim()
      .split('\n')
      .at(-1) ?? '',
  );
  assert.equal(report.count, count, `${command.join(' ')} did other work`);
  return report[settings.clock];
}

/** @type {(command: Command, codes?: number[]) => number} The most resident bytes of the process or a child. */
function peakMemory(command, codes) {
  const file = path.join(folder, 'memory');
  execute([...onOneCore, '/usr/bin/time', '--quiet', '-f', '%M', '-o', file, ...command], { codes, discard: true });
  return Number(fs.readFileSync(file, 'utf8')) * 1024;
}

module.exports = { root, folder, settings, loopsim, node, save, execute, median, time, timePeer, peakMemory };
