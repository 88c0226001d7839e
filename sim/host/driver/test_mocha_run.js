// Runs one mocha-style test with its hooks. As under mocha, each suite's hooks of a kind start from an immediate.
'use strict';

const clock = require('./clock.js');
const configuration = require('./configuration.js');
const guard = require('./guard.js');
const testFile = require('./test_file.js');

const { clearTimeout, lineage, runnerError, setImmediate, setTimeout } = testFile;

const [DEFAULT_TIMEOUT_MS, DEFAULT_SLOW_MS, NO_TIMEOUT_MS] = [2000, 75, 2 ** 31 - 1];
/** @type {Record<string, number>} */
const UNIT_MS = { '': 1, ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
/** What this.skip() throws. */
const SKIP = Object.freeze({ message: 'the test skips itself' });

/** @typedef {(error?: unknown) => void} Next */

/** @type {{runnable: Runnable, end: Next, restartTimer: () => void} | undefined} */
let active;

/** @param {number | string} time Such as 500 or "2s". */
function toMs(time) {
  const [, amount, unit] = /^([\d.]+) *([a-z]*)$/.exec(String(time)) ?? [];
  if (typeof time === 'number') return time;
  return unit in UNIT_MS ? Number(amount) * UNIT_MS[unit] : guard.refuse(`the timeout "${time}"`);
}

/** The `this` of tests and hooks. Each suite's inherits from its parent's. */
class Context {
  /** @type {any} */
  test;

  runnable() {
    return this.test;
  }

  skip() {
    throw SKIP;
  }
}
for (const setting of ['timeout', 'slow', 'retries']) {
  /** @this {Context} */
  const forward = function (/** @type {unknown} */ value) {
    const result = this.test[setting](value);
    return value === undefined ? result : this;
  };
  Object.defineProperty(Context.prototype, setting, { value: forward, writable: true });
}

/** A suite, a test or a hook. */
class Runnable extends testFile.Entry {
  /** @type {Record<string, Runnable[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {Record<string, number>} */
  settings = {};
  /** @type {string | undefined} */
  state;
  file = configuration.program;
  retried = 0;

  /**
   * @param {string} type
   * @param {string} title
   * @param {Runnable | undefined} parent
   * @param {Function | undefined} fn
   */
  constructor(type, title, parent, fn, skip = '', only = false) {
    super(title, parent, skip, only);
    this.type = type;
    this.title = title;
    this.fn = fn;
    /** @type {any} */
    this.ctx = parent === undefined ? new Context() : type === 'suite' ? Object.create(parent.ctx) : parent.ctx;
  }

  /** @type {(name: string, value: number | undefined, fallback: number) => any} */
  setting(name, value, fallback) {
    if (value === undefined) return lineage(this).findLast((each) => name in each.settings)?.settings[name] ?? fallback;
    this.settings[name] = value;
    return this;
  }

  /** @param {number | string} [time] */
  timeout(time) {
    const ms = time === undefined ? undefined : toMs(time);
    const result = this.setting('timeout', ms && (ms < 0 || ms >= NO_TIMEOUT_MS) ? 0 : ms, DEFAULT_TIMEOUT_MS);
    if (ms !== undefined && active?.runnable === this) active.restartTimer();
    return result;
  }

  /** @param {number} [ms] */
  slow(ms) {
    return this.setting('slow', ms, DEFAULT_SLOW_MS);
  }

  /** @param {number} [count] */
  retries(count) {
    return this.setting('retries', count, 0);
  }

  /** Each test runs on its own, so there is nothing to stop early. */
  bail() {
    return this;
  }

  currentRetry() {
    return this.retried;
  }

  titlePath() {
    return testFile.titles(this);
  }

  fullTitle() {
    return this.titlePath().join(' ');
  }
}

/**
 * Calls a test or a hook, which ends by returning, with its promise or with `done`.
 * @param {Runnable} runnable
 * @param {Next} next
 */
function call(runnable, next) {
  const fn = /** @type {Function} */ (runnable.fn);
  const startedAt = clock.quietMs();
  /** @type {NodeJS.Timeout | undefined} */
  let timer;
  let [hasEnded, isAbandoned] = [false, false];
  const lateness = () => runnerError(`timed out after ${runnable.timeout()} ms`);
  /** @type {Next} */
  const end = (error) => {
    if (isAbandoned) return;
    if (hasEnded) return testFile.fail(new Error('done() was called more than once'), runnable);
    hasEnded = true;
    active = undefined;
    clearTimeout(timer);
    const isLate = runnable.timeout() > 0 && clock.quietMs() - startedAt > runnable.timeout();
    next(error ?? (isLate ? lateness() : undefined));
  };
  /** @type {Next} */
  const abandon = (error) => {
    if (hasEnded && error !== SKIP) testFile.fail(error, runnable);
    else end(error ?? runnerError('it failed with no reason given'));
    isAbandoned = true;
  };
  const restartTimer = () => {
    const testTimeout = () => abandon(lateness());
    clearTimeout(timer);
    if (runnable.timeout() > 0) timer = setTimeout(testTimeout, runnable.timeout());
    testFile.expectEnd(runnable.timeout());
  };
  active = { runnable, end: abandon, restartTimer };
  runnable.ctx.test = runnable;
  /** @type {any} */
  let result;
  try {
    if (fn.length > 0) {
      restartTimer();
      const twoWays = () => runnerError('it takes a callback and also returns a promise');
      const done = (/** @type {unknown} */ error) => end(error || (result?.then ? twoWays() : undefined));
      result = fn.call(runnable.ctx, done);
      return;
    }
    result = fn.call(runnable.ctx);
  } catch (error) {
    return abandon(error);
  }
  if (typeof result?.then !== 'function') return end();
  restartTimer();
  result.then(() => end(), abandon);
}

/**
 * Runs hooks of one kind, suite by suite. `next` is given SKIP if one of them skips the test.
 * @param {string} kind
 * @param {Runnable[]} suites
 * @param {Runnable} test
 * @param {Next} next
 */
function runHooks(kind, [suite, ...rest], test, next) {
  if (suite === undefined) return next();
  /** @param {number} index */
  const runFrom = (index) => {
    const hook = suite.hooks[kind][index];
    if (hook === undefined) return runHooks(kind, rest, test, next);
    hook.ctx.currentTest = test;
    call(hook, (error) => {
      if (error === undefined) runFrom(index + 1);
      else if (error === SKIP) next(SKIP);
      else testFile.fail(error, test, hook.title);
    });
  };
  const mochaHooks = () => runFrom(0);
  setImmediate(mochaHooks);
}

/**
 * @param {Runnable} test
 * @param {Next} next
 */
function runWithRetries(test, next) {
  const suites = lineage(test.parent);
  /** @type {Next} */
  const conclude = (error) => {
    const hasFailed = error !== undefined && error !== SKIP;
    if (hasFailed && test.retried++ >= test.retries()) return testFile.fail(error, test);
    test.state = hasFailed ? undefined : error === SKIP ? 'pending' : 'passed';
    runHooks('afterEach', suites.toReversed(), test, () => (hasFailed ? runWithRetries(test, next) : next(error)));
  };
  runHooks('beforeEach', suites, test, (skip) => (skip ? conclude(skip) : call(test, conclude)));
}

/** @param {Runnable} test */
function runSelected(test) {
  const suites = lineage(test.parent);
  /** @type {(index: number, next: Next) => void} */
  const enter = (index, next) => {
    if (index === suites.length) return runWithRetries(test, next);
    /** @type {Next} */
    const leave = (skip) => runHooks('after', [suites[index]], test, () => next(skip));
    runHooks('before', [suites[index]], test, (skip) => (skip ? leave(skip) : enter(index + 1, leave)));
  };
  /** @type {Next} */
  const finish = (skip) => {
    if (skip) testFile.remark('it skips itself');
    testFile.finish();
  };
  if (test.fn === undefined) finish(SKIP);
  else enter(0, finish);
}

/** @param {unknown} error Nothing caught it. It ends the test or hook that is running. */
const abort = (error) => (active === undefined ? testFile.fail(error) : active.end(error));

module.exports = { Runnable, abort, runSelected };
