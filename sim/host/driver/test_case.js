// A test, subtest or suite of node:test, and how it runs with its hooks.
'use strict';

const { AsyncLocalStorage } = require('async_hooks');
const testFile = require('./test_file.js');
const { internals, nodeMajor } = require('./node_compat.js');
const { SuiteContext, TestContext } = require('./test_context.js');

const { clearTimeout, lineage, runnerError, setTimeout } = testFile;
const { validateFunction, validateNumber } = internals.validators;
const { isPromise } = require('util').types;

/** @typedef {{fn: Function, timeout?: number, signal?: AbortSignal, ran?: Promise<void>}} Hook */

const HOOKS = /** @type {const} */ (['before', 'after', 'beforeEach', 'afterEach']);
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;
/** Older runners cancel the subtests that their parent does not await. */
const WAITS_FOR_SUBTESTS = nodeMajor >= 24;

/** @type {AsyncLocalStorage<TestCase>} The test or suite that the running code belongs to. */
const scope = new AsyncLocalStorage();

/** @param {unknown} mark */
const isSet = (mark) => mark !== undefined && mark !== false;
/** @type {(word: string, mark: unknown) => string} */
const reason = (word, mark) => (!isSet(mark) ? '' : typeof mark === 'string' && mark ? `${word}: ${mark}` : word);

/** @param {any} timeout */
function checkedTimeout(timeout) {
  if (timeout == null || timeout === Infinity) return undefined;
  validateNumber(timeout, 'options.timeout', 0, LONGEST_TIMEOUT_MS);
  return timeout;
}

/**
 * Calls a test or a hook, which ends with its promise or, if it takes one, with its callback.
 * @param {Function} fn
 * @param {unknown} context
 */
function call(fn, context) {
  if (fn.length !== 2) return fn.call(context, context);
  /** @type {(error: unknown) => void} */
  let settle;
  const ended = new Promise((resolve, reject) => (settle = (error) => (error ? reject(error) : resolve(undefined))));
  let calls = 0;
  const result = fn.call(context, context, (/** @type {unknown} */ error) => {
    if (++calls === 1) settle(error);
    else if (calls === 2) throw new Error('the callback was called more than once');
  });
  if (isPromise(result)) throw runnerError('it takes a callback and also returns a promise');
  return ended;
}

class TestCase extends testFile.Entry {
  /** @type {Record<string, Hook[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {TestCase | undefined} In a suite, the way to the selected test. */
  next;
  /** @type {Set<TestCase>} Subtests that have not ended. */
  open = new Set();
  /** @type {(() => void)[]} Starts those that wait for their turn. */
  waiting = [];
  /** @type {Promise<unknown>[]} */
  subtests = [];
  /** @type {Set<(error: unknown) => void>} Each ends a wait early. */
  aborts = new Set();
  /** @type {{error: unknown} | undefined} */
  failure;
  /** @type {Promise<unknown> | undefined} */
  built;
  /** @type {(() => void)[]} */
  cleanups = [];
  isRunning = false;
  hasEnded = false;

  /**
   * @param {TestCase | undefined} parent
   * @param {any[]} args A name, options and a function, each of which may be left out.
   * @param {object} marks
   */
  constructor(parent, args, marks) {
    const given = args.find((arg) => typeof arg === 'function');
    /** @type {any} */
    const options = { ...args.find((arg) => typeof arg === 'object'), ...marks };
    const name = (typeof args[0] === 'string' && args[0]) || given?.name || '<anonymous>';
    const skip = reason('skip', options.skip) || reason('todo', options.todo);
    const isSubtest = lineage(parent).some((each) => !each.isSuite);
    super(name, parent, skip, !!options.only && !isSubtest);
    /** @type {Function} */
    this.fn = given ?? (() => {});
    this.options = options;
    /** @type {boolean} */
    this.isSuite = !!options.isSuite;
    this.isSkipped = isSet(options.skip);
    this.isTodo = isSet(options.todo);
    /** @type {number | undefined} */
    this.timeout = checkedTimeout(options.timeout) ?? parent?.timeout;
    /** @type {number} */
    this.concurrency =
      options.concurrency === true ? Infinity : +(options.concurrency ?? Object(parent).concurrency) || 1;
    /** @type {unknown} */
    this.expectFailure = options.expectFailure || parent?.expectFailure;
    /** @type {any} */
    this.context = this.isSuite && parent ? new SuiteContext(this) : new TestContext(this);
  }

  /** @returns {TestCase} What is running now. */
  innermost() {
    return ([...this.open].find((each) => each.isRunning) ?? this.next)?.innermost() ?? this;
  }

  /**
   * Ends the run, unless this test is allowed to fail.
   * @param {unknown} error
   * @param {string} [within]
   */
  fail(error, within) {
    this.failure ??= { error };
    if (lineage(this).some((each) => each.isTodo || each.isSkipped || (each.expectFailure && !each.isSuite))) return;
    const isSubtest = lineage(this.parent).some((each) => !each.isSuite);
    const entry = lineage(this).findLast((each) => each.place.line > 0);
    testFile.fail(error, entry, within ?? (isSubtest ? `the subtest "${this.name}"` : ''));
  }

  /** @param {unknown} error It came from outside the test's own promise. */
  abort(error) {
    this.fail(error);
    for (const abort of this.aborts) abort(error);
  }

  /**
   * Waits for `work`, unless a timeout, a signal or an uncaught error comes first.
   * @param {() => unknown} work
   * @param {{timeout?: number, signal?: AbortSignal}} limits
   * @param {string} [within]
   */
  async attempt(work, { timeout, signal }, within) {
    /** @type {(error: unknown) => void} */
    let abort = () => {};
    const aborted = new Promise((_, reject) => this.aborts.add((abort = reject)));
    const testTimeout = () => abort(runnerError(`timed out after ${timeout} ms`));
    const onAbort = () => abort(signal?.reason);
    const timer = timeout === undefined ? undefined : setTimeout(testTimeout, timeout).unref();
    signal?.addEventListener('abort', onAbort);
    try {
      signal?.throwIfAborted();
      await Promise.race([scope.run(this, work), aborted]);
    } catch (error) {
      this.fail(error, within);
    }
    clearTimeout(timer);
    signal?.removeEventListener('abort', onAbort);
    this.aborts.delete(abort);
  }

  /**
   * @param {string} kind
   * @param {Hook} hook
   */
  runHook(kind, hook) {
    return this.attempt(() => call(hook.fn, this.context), hook, `the ${kind} hook`);
  }

  /**
   * @param {string} kind
   * @param {Function} fn
   * @param {any} [options]
   */
  addHook(kind, fn, options) {
    if (fn !== undefined) validateFunction(fn, 'fn');
    /** @type {Hook} */
    const hook = { fn: fn ?? (() => {}), timeout: checkedTimeout(options?.timeout), signal: options?.signal };
    this.hooks[kind].push(hook);
    // The file itself and a test are under way by the time that they add one.
    const isUnderWay = this.parent === undefined ? !testFile.isListing() : !this.isSuite;
    if (kind === 'before' && isUnderWay) hook.ran = this.runHook(kind, hook);
  }

  async runBeforeHooks() {
    for (const hook of this.hooks.before) await (hook.ran ??= this.runHook('before', hook));
  }

  async runAfterHooks() {
    for (const hook of this.hooks.after) await this.runHook('after', hook);
  }

  /** @param {() => void} [onError] */
  build(onError) {
    const failed = (/** @type {unknown} */ error) => {
      this.failure = { error };
      onError?.();
    };
    try {
      const result = this.isSkipped ? undefined : scope.run(this, () => this.fn.call(this.context, this.context));
      if (isPromise(result)) this.built = result.catch(failed);
    } catch (error) {
      failed(error);
    }
    return this;
  }

  /**
   * @param {unknown[]} args
   * @param {object} marks
   */
  addSubtest(args, marks) {
    return this.adopt(new TestCase(this, args, marks));
  }

  /** @param {TestCase} subtest It starts at once if there is room for it. */
  adopt(subtest) {
    if (this.hasEnded) {
      subtest.fail(runnerError('it was started after its parent had ended'));
      return Promise.resolve();
    }
    const isUnbuilt = this.isSuite && !this.isRunning;
    const mustWait = isUnbuilt || this.open.size >= this.concurrency;
    this.open.add(subtest);
    const turn = mustWait ? new Promise((start) => this.waiting.push(() => start(undefined))) : undefined;
    const ended = (turn?.then(() => subtest.run()) ?? subtest.run()).then(() => {
      this.open.delete(subtest);
      if (subtest.failure && !subtest.isTodo && !subtest.expectFailure) this.failure ??= subtest.failure;
      this.waiting.shift()?.();
    });
    this.subtests.push(ended);
    return isUnbuilt ? Promise.resolve() : ended;
  }

  async runSuite() {
    await this.built;
    if (this.failure) return this.fail(this.failure.error, `the suite "${this.name}"`);
    await this.runBeforeHooks();
    for (const start of this.waiting.splice(0, this.concurrency)) start();
    const limits = { timeout: checkedTimeout(this.options.timeout), signal: this.options.signal };
    await this.attempt(() => Promise.all([this.next?.run(), ...this.subtests]), limits);
  }

  async runBody() {
    if (this.options.plan) this.context.plan(this.options.plan);
    await call(this.fn, this.context);
    while (WAITS_FOR_SUBTESTS && this.open.size > 0) await Promise.all(this.subtests);
    await TestContext.checkPlan(this.context);
  }

  async runTest() {
    const outside = lineage(this.parent);
    for (const hook of outside.flatMap((each) => each.hooks.beforeEach)) await this.runHook('beforeEach', hook);
    const limits = { timeout: this.timeout, signal: this.options.signal };
    if (!this.failure) await this.attempt(() => this.runBody(), limits);
    for (const hook of outside.reverse().flatMap((each) => each.hooks.afterEach)) await this.runHook('afterEach', hook);
  }

  checkExpectedFailure() {
    const expected = /** @type {any} */ (this.expectFailure);
    const isLabel = expected === true || typeof expected === 'string' || Object.keys(expected).join() === 'label';
    const { failure } = this;
    this.expectFailure = this.failure = undefined;
    const repeat = () => {
      throw failure?.error;
    };
    try {
      if (failure === undefined) throw runnerError('it was expected to fail, but passed');
      if (!isLabel) require('assert').throws(repeat, expected.match ?? expected);
    } catch (error) {
      this.fail(error);
    }
  }

  async run() {
    this.isRunning = true;
    if (this.timeout !== undefined || this.parent?.next === this) testFile.expectEnd(this.timeout ?? 0);
    if (!this.isSkipped) {
      if (this.parent?.hooks.before.length) await this.parent.runBeforeHooks();
      await (this.isSuite ? this.runSuite() : this.runTest());
      await this.runAfterHooks();
      for (const subtest of this.open) subtest.fail(runnerError('its parent ended without awaiting it'));
      if (this.expectFailure && !this.isSuite) this.checkExpectedFailure();
    }
    this.isRunning = false;
    this.hasEnded = true;
    for (const cleanUp of this.cleanups) cleanUp();
  }
}

module.exports = { TestCase, HOOKS, scope };
