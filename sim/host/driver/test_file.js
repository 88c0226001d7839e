// What the stand-ins for node:test and mocha share. A run either lists the file's tests, or runs one of them and ends
// at its first failure, with exit code 1.
'use strict';

const { clearTimeout, setImmediate, setTimeout } = require('timers');
const configuration = require('./configuration.js');
const guard = require('./guard.js');
const lifecycle = require('./lifecycle.js');
const link = require('./link.js');
const timers = require('./timers.js');
const { placeOf, NOWHERE } = require('./places.js');
const { Tag } = require('./protocol.js');

/** Stands for the file when it fails outside any test. */
const LOADING = '(loading the file)';
/** How long a test with no timeout may take, and how long what it leaves behind is watched. */
const [SETTLE_MS, LINGER_MS] = [60_000, 1000];
const MOST_PATIENCE_MS = 3_600_000;
const OTHER_RUNNERS = /^ReferenceError: (jest|jasmine|vi|expect|beforeAll|afterAll) is not defined$/;

const state = {
  isInUse: false,
  /** @type {Map<string, Entry>} By the name that selects each. */
  tests: new Map(),
  /** @type {Map<string, number>} */
  namesakes: new Map(),
  /** @type {Set<Entry>} The suites that have something marked `only` within them. */
  narrowed: new Set(),
  /** @type {Entry | undefined} */
  selected: undefined,
  hasEnded: false,
  /** @type {NodeJS.Timeout | undefined} */
  watchdog: undefined,
};

const isListing = () => configuration.test === '';

/**
 * From the outermost suite down to `entry`, the root first.
 * @template {{parent: any}} Node
 * @param {Node | undefined} entry
 * @returns {Node[]}
 */
const lineage = (entry) => (entry === undefined ? [] : [...lineage(entry.parent), entry]);

/** @param {Entry} entry */
const titles = (entry) => lineage(entry).flatMap((each) => (each.parent === undefined ? [] : [each.name]));

/** @param {string} text It must survive a command line, and a line of the list. */
const oneLine = (text) => text.replace(/[\p{Cc}\p{Cs}]/gu, ' ');

/** @param {...(string | number)} fields sim/cli/test_list.cpp reads these lines. */
const tellLine = (...fields) => link.tell(Tag.Print, `${fields.join('\t')}\n`);

/** @param {string} text What a verdict cannot say. sim/report/test_result.cpp looks for these lines. */
const remark = (text) => tellLine(`[loopsim] ${text}`);

/** @param {Entry} test */
function reasonToSkip(test) {
  const line = lineage(test);
  const isLeftOut = line.some(
    (each) => each.parent && state.narrowed.has(each.parent) && !each.only && !state.narrowed.has(each),
  );
  return line.find((each) => each.skip !== '')?.skip ?? (isLeftOut ? 'others are marked only' : '');
}

/** @param {boolean} hasFailed */
function endList(hasFailed) {
  if (hasFailed) tellLine('test', '', 0, '', LOADING);
  for (const [name, test] of state.tests) {
    tellLine('test', oneLine(test.place.file), test.place.line, oneLine(reasonToSkip(test)), name);
  }
  tellLine('end');
  lifecycle.endWith(undefined);
}

/**
 * Calls `giveUp` after `ms`, if the process is still alive by then and is not waiting for a long timer.
 * @param {number} ms
 * @param {() => void} giveUp
 */
function watch(ms, giveUp) {
  let waited = 0;
  const testWatchdog = () => {
    const longest = timers.longestDelay();
    waited += ms;
    if (longest < LINGER_MS || waited >= MOST_PATIENCE_MS) return giveUp();
    state.watchdog = setTimeout(testWatchdog, (ms = longest)).unref();
  };
  clearTimeout(state.watchdog);
  state.watchdog = setTimeout(testWatchdog, ms).unref();
}

/**
 * Ends the run as a failure.
 * @param {unknown} error
 * @param {Entry} [entry] Where it happened, for an error that has no place of its own.
 * @param {string} [within] Such as "the before hook".
 */
function fail(error, entry = state.selected, within = '') {
  const [message, stack] = lifecycle.describe(error);
  const other = OTHER_RUNNERS.exec(message);
  if (other) guard.stop(`the global ${other[1]} is not provided, only mocha's are: ${stack.split('\n')[0]}`);
  if (isListing()) return endList(true);
  const place = entry?.place ?? NOWHERE;
  const prefix = within ? `In ${within}: ` : state.hasEnded ? 'After the test had ended: ' : '';
  lifecycle.endWith([prefix + message, stack || (place === NOWHERE ? '' : `at ${place.file}:${place.line}`)]);
}

/** @param {string} message A failure that the runner itself finds, which has no stack to speak of. */
const runnerError = (message) => Object.assign(new Error(message), { stack: '' });

/** @param {number} code */
function checkEnding(code) {
  if (isListing()) endList(code !== 0);
  else if (state.hasEnded || code !== 0 || configuration.test === LOADING) return;
  else if (state.selected) fail(runnerError('the process exited before the test had ended'));
  else
    guard.stop(
      `the test "${configuration.test}" was not defined in this run: its name or its existence depends on timing`,
    );
}

/**
 * Called when the file first uses a runner.
 * @param {(error: unknown) => void} onUncaught
 * @param {() => void} onStuck Called if nothing is left that could end the test.
 */
function begin(onUncaught, onStuck) {
  state.isInUse = true;
  process.on('uncaughtException', onUncaught).on('unhandledRejection', onUncaught).on('exit', checkEnding);
  process.on('beforeExit', () => state.selected && !state.hasEnded && onStuck());
  if (isListing()) tellLine('runner');
  if (isListing() || configuration.test === LOADING) watch(LINGER_MS, () => process.exit());
}

/** A test or a suite, as far as listing and selecting it go. */
class Entry {
  /**
   * @param {string} name
   * @param {Entry | undefined} parent The root has none.
   * @param {string} skip Why it is not to be run, if it is not.
   * @param {boolean} only
   */
  constructor(name, parent, skip, only) {
    this.name = name;
    this.parent = /** @type {this | undefined} */ (parent);
    this.skip = skip;
    this.only = only;
    if (only) for (const suite of lineage(parent)) state.narrowed.add(suite);
    // Finding a place is slow, and most runs need only that of the selected test.
    const isWanted = isListing() || String(configuration.test).includes(oneLine(name));
    this.place = parent && isWanted ? placeOf() : NOWHERE;
  }
}

/**
 * Adds a test to the list.
 * @param {Entry} test
 * @returns {boolean} Whether this run is to run it.
 */
function declare(test) {
  const plain = oneLine(titles(test).join(' > ')) || '<anonymous>';
  let name = plain;
  let count = state.namesakes.get(plain) ?? 1;
  while (state.tests.has(name)) name = `${plain} (${++count})`;
  state.namesakes.set(plain, count);
  state.tests.set(name, test);
  if (name === configuration.test) state.selected = test;
  return name === configuration.test;
}

/** @param {number} timeoutMs The test's own timeout, if it has one, is left to end it. */
function expectEnd(timeoutMs) {
  const ms = Math.min(Math.max(SETTLE_MS, Number.isFinite(timeoutMs) ? timeoutMs + SETTLE_MS : 0), MOST_PATIENCE_MS);
  watch(ms, () => fail(runnerError(`the test had not settled after ${Math.round(ms / 1000)} s`)));
}

/** The test and its hooks have ended with no failure. What they left behind can still cause one. */
function finish() {
  state.hasEnded = true;
  watch(LINGER_MS, () => {
    remark('it leaves the process running');
    process.exit();
  });
}

module.exports = {
  // A test may replace Node's timers with fake ones.
  clearTimeout,
  setImmediate,
  setTimeout,
  Entry,
  begin,
  declare,
  endList,
  expectEnd,
  fail,
  finish,
  isListing,
  lineage,
  remark,
  runnerError,
  titles,
  isInUse: () => state.isInUse,
};
