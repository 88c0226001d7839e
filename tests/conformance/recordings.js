'use strict';
// Reads and writes the recorded.json beside the conformance programs.

const fs = require('node:fs');
const path = require('node:path');

/**
 * @typedef {{stdout: string, exit_code: number}} Outcome
 * @typedef {Outcome & {plain: number, paused: number, steered?: number}} RecordedOutcome With run counts.
 * @typedef {{node: string, libuv: string, outcomes: RecordedOutcome[]}} Recording
 * @typedef {Record<string, Recording>} Recordings By version key: MAJOR, or MAJOR.MINOR from that minor version on.
 */

/** The value of --stall. It exceeds every pause that pauses.c injects. */
const STALL_MS = 100;

/** @type {(version: string) => {major: number, minor: number}} */
function parseVersion(version) {
  const [major, minor = 0] = version.split('.').map(Number);
  return { major, minor };
}

/** @type {(keys: string[], version: string) => string | undefined} */
function selectVersionKey(keys, version) {
  const { major, minor } = parseVersion(version);
  return keys
    .filter((key) => parseVersion(key).major === major && parseVersion(key).minor <= minor)
    .sort((a, b) => parseVersion(a).minor - parseVersion(b).minor)
    .at(-1);
}

/** @type {(outcomes: Outcome[], excluded: Outcome[]) => Outcome[]} */
const subtractOutcomes = (outcomes, excluded) =>
  outcomes.filter((one) => !excluded.some((other) => one.stdout === other.stdout && one.exit_code === other.exit_code));

/** @type {(directory: string) => string[]} */
const listPrograms = (directory) =>
  fs
    .readdirSync(directory)
    .filter((name) => /\.[cm]?[jt]s$/.test(name))
    .map((name) => path.join(directory, name));

/** @type {(parent: string) => string[]} */
const listDirectories = (parent) =>
  fs
    .readdirSync(parent, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => path.join(parent, entry.name));

/**
 * False if the program has a line `// requires: node >= MAJOR` that excludes `version`.
 * @type {(programPath: string, version: string) => boolean}
 */
function supportsVersion(programPath, version) {
  const minimumMajor = /^\/\/ requires: node >= (\d+)$/m.exec(fs.readFileSync(programPath, 'utf8'))?.[1] ?? 0;
  return parseVersion(version).major >= Number(minimumMajor);
}

/** @type {(directory: string) => Record<string, Recordings>} */
function readDirectoryRecordings(directory) {
  const file = path.join(directory, 'recorded.json');
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {};
}

/** @type {(programPath: string) => Recordings} */
const readRecordings = (programPath) =>
  readDirectoryRecordings(path.dirname(programPath))[path.basename(programPath)] ?? {};

/** @type {(programPath: string, recordings: Recordings) => void} */
function writeRecordings(programPath, recordings) {
  const directory = path.dirname(programPath);
  const byProgram = { ...readDirectoryRecordings(directory), [path.basename(programPath)]: recordings };
  const sorted = Object.entries(byProgram).sort(([a], [b]) => (a < b ? -1 : 1));
  fs.writeFileSync(path.join(directory, 'recorded.json'), JSON.stringify(Object.fromEntries(sorted), null, 1) + '\n');
}

/**
 * Returns the recording of exactly the minor version of `node`, and adds an empty one if there is none. The oldest
 * minor version of a major version has the key MAJOR.
 * @type {(recordings: Recordings, node: string, libuv: string) => Recording}
 */
function getOrAddRecording(recordings, node, libuv) {
  const formatKey = (version) => version.split('.', 2).join('.');
  const existing = Object.values(recordings).find((recording) => formatKey(recording.node) === formatKey(node));
  if (existing) return existing;
  const { major, minor } = parseVersion(node);
  const oldest = recordings[major];
  const added = { node, libuv, outcomes: [] };
  if (oldest && parseVersion(oldest.node).minor < minor) return (recordings[formatKey(node)] = added);
  if (oldest) recordings[formatKey(oldest.node)] = oldest;
  return (recordings[major] = added);
}

module.exports = {
  STALL_MS,
  getOrAddRecording,
  listDirectories,
  listPrograms,
  parseVersion,
  readDirectoryRecordings,
  readRecordings,
  selectVersionKey,
  subtractOutcomes,
  supportsVersion,
  writeRecordings,
};
