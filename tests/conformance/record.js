'use strict';

const { execFileSync, spawnSync } = require('node:child_process');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { folder, report } = require('../e2e/harness.js');
const {
  STALL_MS,
  getOrAddRecording,
  readRecordings,
  subtractOutcomes,
  supportsVersion,
  writeRecordings,
} = require('./recordings.js');

const usage = `Runs programs many times on real Node, and adds each outcome to the recorded.json beside them.

  node tests/conformance/record.js [--runtime NODE] [--stable-runs N] [--steer TRIES] PROGRAM...

One run in five is plain, and the rest run under pauses.c. A program is done when N consecutive runs (default 50; three
times that if it has several outcomes) give no new outcome. --steer then runs loopsim confirm, with TRIES for each
outcome, and adds those that real Node gives under injected delays.`;

/** @typedef {import('./recordings.js').RecordedOutcome} RecordedOutcome */

/** @type {(choices: string[]) => string} */
const pickRandom = (choices) => choices[Math.floor(Math.random() * choices.length)];

/** @param {string} library */
const makePauseEnvironment = (library) => ({
  LD_PRELOAD: library,
  PAUSE_SEED: String(Math.floor(Math.random() * 2 ** 30)),
  PAUSE_MAIN: pickRandom(['0', '40', '120', '120', '300']),
  PAUSE_POOL: pickRandom(['0', '15', '60', '150']),
  PAUSE_FAST: pickRandom(['0', '1', '1']),
});

/**
 * @param {{node: string, library: string, stableRuns: number}} recorder
 * @param {string} program
 * @param {RecordedOutcome[]} outcomes Updated in place.
 */
function recordRandomRuns({ node, library, stableRuns }, program, outcomes) {
  let unchangedRuns = 0;
  for (let runs = 0; unchangedRuns < stableRuns * (outcomes.length > 1 ? 3 : 1) && runs < stableRuns * 6; runs++) {
    const plain = runs % 5 === 0;
    const env = plain ? {} : makePauseEnvironment(library);
    const { stdout, status } = spawnSync(node, [program], { cwd: folder(), env, encoding: 'utf8', timeout: 20_000 });
    if (status === null) throw new Error(`${program} did not exit`);
    let outcome = outcomes.find((known) => known.stdout === stdout && known.exit_code === status);
    unchangedRuns = outcome ? unchangedRuns + 1 : 0;
    if (!outcome) outcomes.push((outcome = { stdout, exit_code: status, plain: 0, paused: 0 }));
    outcome[plain ? 'plain' : 'paused'] += 1;
  }
  outcomes.sort((a, b) => b.plain - a.plain || b.paused - a.paused);
}

/**
 * Also records what real Node gave and loopsim does not list, so that check.js fails on it.
 * @param {{node: string, tries: string}} recorder
 * @param {string} program
 * @param {RecordedOutcome[]} outcomes Updated in place.
 */
function recordSteeredRuns({ node, tries }, program, outcomes) {
  const limits = [`--stall=${STALL_MS}`, '--runs=0', '--paused-runs=0', `--tries=${tries}`];
  const result = report(['confirm', program, '--runtime', node, ...limits], { cwd: folder() });
  const observed = [...result.outcomes.filter(({ status }) => status === 'reproduced'), ...result.unlisted];
  for (const { stdout, exit_code } of subtractOutcomes(observed, outcomes)) {
    outcomes.push({ stdout, exit_code, plain: 0, paused: 0, steered: 1 });
  }
}

const { values: options, positionals: programs } = parseArgs({
  allowPositionals: true,
  options: {
    runtime: { type: 'string', default: process.execPath },
    'stable-runs': { type: 'string', default: '50' },
    steer: { type: 'string' },
  },
});
if (programs.length === 0 || !/^\d+$/.test(options['stable-runs'])) {
  console.error(usage);
  process.exit(2);
}

const probe = 'JSON.stringify([process.execPath, process.versions.node, process.versions.uv])';
const [node, version, libuv] = JSON.parse(execFileSync(options.runtime, ['-p', probe], { encoding: 'utf8' }));
const library = path.join(folder(), 'pauses.so');
execFileSync('cc', ['-O2', '-shared', '-fPIC', path.join(__dirname, 'pauses.c'), '-o', library, '-ldl']);

for (const program of programs.map((each) => path.resolve(each))) {
  if (!supportsVersion(program, version)) {
    console.log(`Not recorded: ${program} requires a newer Node than ${version}`);
    continue;
  }
  const { outcomes } = getOrAddRecording(readRecordings(program), version, libuv);
  recordRandomRuns({ node, library, stableRuns: Number(options['stable-runs']) }, program, outcomes);
  if (options.steer) recordSteeredRuns({ node, tries: options.steer }, program, outcomes);
  // Read again: a recorder for another version may have written the file meanwhile.
  const recordings = readRecordings(program);
  getOrAddRecording(recordings, version, libuv).outcomes = outcomes;
  writeRecordings(program, recordings);
}
