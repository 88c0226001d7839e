'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { folder, start } = require('../e2e/harness.js');
const { findDifferences, listRequiredEdits } = require('./differences.js');
const {
  STALL_MS,
  listDirectories,
  listPrograms,
  readDirectoryRecordings,
  readRecordings,
  selectVersionKey,
  supportsVersion,
} = require('./recordings.js');

const usage = `Compares what loopsim explore lists with what real Node did. The Node that runs this hosts the programs.

  node tests/conformance/check.js [--node MAJOR] [--jobs N] [--root DIRECTORY] [DIRECTORY | DIRECTORY/PROGRAM]...

By default it checks every program under --root, which is tests/conformance. A program passes if its differences are
exactly those that exceptions.json lists for the version:

  missed          real Node gave an outcome that loopsim does not list
  extra           loopsim lists an outcome that is not recorded
  incomplete      the search stopped at a limit
  false_negative  a *.bug.js has no failing outcome
  false_positive  a *.fixed.js has a failing outcome`;

const advice = `
A missed outcome or a wrong verdict is a fault in loopsim. For an extra outcome, first try to record it:
  node tests/conformance/record.js --stable-runs 10 --steer 10 tests/conformance/DIRECTORY/PROGRAM
Otherwise make the edits above in tests/conformance/exceptions.json, under a reason that explains them.`;

/** @typedef {import('./differences.js').Exception} Exception */

/**
 * Throws if a reason is missing, or if an exception names a program or a version key that no run would check.
 * @type {(root: string, versionKeys: string[]) => Exception[]}
 */
function readExceptions(root, versionKeys) {
  /** @type {import('./differences.js').ExceptionGroup[]} */
  const groups = JSON.parse(fs.readFileSync(path.join(root, 'exceptions.json'), 'utf8'));
  for (const { reason, differences } of groups) {
    if (differences.length === 0) throw new Error(`exceptions.json: remove the unused reason "${reason}"`);
    for (const exception of differences) {
      const programPath = path.join(root, exception.program);
      const keys = fs.existsSync(programPath) ? Object.keys(readRecordings(programPath)) : [];
      const isChecked = (key) => versionKeys.includes(key) && selectVersionKey(keys, key) !== undefined;
      const text = JSON.stringify(exception);
      if (!reason) throw new Error(`exceptions.json: no reason for ${text}`);
      if (exception.node.length === 0 || !exception.node.every(isChecked)) {
        throw new Error(`exceptions.json: no recording of this program on each version in ${text}`);
      }
    }
  }
  return groups.flatMap((group) => group.differences);
}

/**
 * Throws if there is no report, or if the program changed the real working directory.
 * @type {(programPath: string, nodeOption: string[]) => Promise<any>}
 */
async function exploreProgram(programPath, nodeOption) {
  const cwd = folder();
  const options = ['--runtime', process.execPath, ...nodeOption, `--stall=${STALL_MS}`, '--format=json'];
  const { code, signal, stdout, stderr } = await start(['explore', programPath, ...options], { cwd }).done;
  if (fs.readdirSync(cwd).length > 0) throw new Error('it wrote to the real disk');
  if (stdout === '' || ![0, 1, 3].includes(code))
    throw new Error(`exit ${signal ?? code}: ${stderr.trim().slice(0, 400)}`);
  return JSON.parse(stdout);
}

/** @type {(root: string, names: string[]) => string[]} */
function selectPrograms(root, names) {
  const paths = names.length > 0 ? names.map((name) => path.resolve(root, name)) : listDirectories(root);
  return paths.flatMap((each) => (fs.statSync(each).isDirectory() ? listPrograms(each) : [each]));
}

async function main() {
  const { values: options, positionals: names } = parseArgs({
    allowPositionals: true,
    options: {
      node: { type: 'string' },
      jobs: { type: 'string', default: String(os.availableParallelism()) },
      root: { type: 'string', default: __dirname },
      help: { type: 'boolean' },
    },
  });
  if (options.help) return console.log(usage);
  if (!/^[1-9]\d*$/.test(options.jobs)) throw new Error(`--jobs must be a positive integer, not ${options.jobs}`);
  const root = path.resolve(options.root);
  const version = options.node ?? process.versions.node;
  const versionKeys = listDirectories(root)
    .flatMap((directory) => Object.values(readDirectoryRecordings(directory)))
    .flatMap((recordings) => Object.keys(recordings));
  const versionKey = selectVersionKey(versionKeys, version);
  if (!versionKey) throw new Error(`nothing is recorded for Node ${version}`);
  const exceptions = readExceptions(root, versionKeys);

  /** @type {Record<string, string[]>} */
  const results = { exact: [], excepted: [], failed: [], unsupported: [] };

  /** @type {(programPath: string, program: string) => Promise<string>} Returns a key of `results`, or throws. */
  async function checkProgram(programPath, program) {
    if (!supportsVersion(programPath, version)) return 'unsupported';
    const recordings = readRecordings(programPath);
    const key = selectVersionKey(Object.keys(recordings), version);
    if (!key) throw new Error(`no recording for Node ${version}: run record.js on it`);
    const report = await exploreProgram(programPath, options.node ? ['--node', options.node] : []);
    const differences = findDifferences(program, recordings[key].outcomes, report);
    const ownExceptions = exceptions.filter((exception) => exception.program === program);
    const edits = listRequiredEdits(differences, ownExceptions, versionKey);
    if (edits.length > 0) throw new Error(['exceptions.json does not match', ...edits].join('\n  '));
    return differences.length === 0 ? 'exact' : 'excepted';
  }

  const queue = selectPrograms(root, names).values();
  async function drainQueue() {
    for (const programPath of queue) {
      const program = path.relative(root, programPath);
      const result = await checkProgram(programPath, program).catch((error) => {
        console.log(`FAILED ${program}: ${error.message}`);
        return 'failed';
      });
      results[result].push(program);
    }
  }
  await Promise.all(Array.from({ length: Number(options.jobs) }, drainQueue));

  const { exact, excepted, failed, unsupported } = results;
  const passedCount = exact.length + excepted.length;
  if (failed.length > 0) console.log(advice);
  if (unsupported.length > 0) console.log(`These require a newer Node: ${unsupported.join(' ')}`);
  console.log(`Node ${version}: ${exact.length} exact, ${excepted.length} with listed exceptions`);
  console.log(`${passedCount} passed, ${failed.length} failed`);
  if (failed.length > 0 || passedCount === 0) process.exitCode = 1;
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 2;
});
