// The `t` that node:test gives to tests and suites. Mocks are Node's own.
'use strict';

const configuration = require('./configuration.js');
const guard = require('./guard.js');
const { internals } = require('./node_compat.js');
const { clearTimeout, runnerError, setTimeout, titles } = require('./test_file.js');

/** @typedef {InstanceType<typeof import('./test_case.js').TestCase>} TestCase */

const [WAIT_INTERVAL_MS, WAIT_TIMEOUT_MS] = [50, 1000];

/** @type {Map<string, Function>} */
const customAssertions = new Map();

/**
 * An object whose methods are all refused.
 * @param {string} owner
 * @param {string[]} names
 */
const refusing = (owner, names) =>
  Object.fromEntries(names.map((name) => [name, () => guard.refuse(`${owner}.${name} of node:test`)]));

function newMockTracker() {
  const { MockTracker } = internals.mock;
  return Object.assign(new MockTracker(), refusing('mock', ['module']));
}

class SuiteContext {
  #test;
  /** @type {AbortController | undefined} */
  #controller;

  /** @param {TestCase} test */
  constructor(test) {
    this.#test = test;
    test.cleanups.push(() => this.#controller?.abort());
  }

  get signal() {
    this.#controller ??= new AbortController();
    if (this.#test.hasEnded) this.#controller.abort();
    return this.#controller.signal;
  }

  get name() {
    return this.#test.name;
  }

  get fullName() {
    return titles(this.#test).join(' > ') || this.name;
  }

  get filePath() {
    return configuration.program;
  }

  get passed() {
    return this.#test.failure === undefined;
  }

  get attempt() {
    return 0;
  }

  /** Node's reporter would print these. They do not decide a test. */
  diagnostic() {}
  log() {}
}

class TestContext extends SuiteContext {
  #test;
  #counted = 0;
  /** @type {{count: number, wait: boolean | number, onMet?: () => void} | undefined} */
  #plan;
  /** @type {Record<string, Function> | undefined} */
  #assert;
  /** @type {any} */
  #mock;

  /** @param {TestCase} test */
  constructor(test) {
    super(test);
    this.#test = test;
    test.cleanups.push(() => this.#mock?.reset());
  }

  /** @param {TestContext} context Its test's function has ended. */
  static checkPlan(context) {
    const plan = context.#plan;
    if (plan === undefined || plan.count === context.#counted) return undefined;
    const unmet = () => runnerError(`the plan expected ${plan.count} assertions but received ${context.#counted}`);
    if (plan.wait === false) throw unmet();
    return new Promise((resolve, reject) => {
      const planTimeout = () => reject(unmet());
      const timer = plan.wait === true ? undefined : setTimeout(planTimeout, Number(plan.wait));
      plan.onMet = () => resolve(clearTimeout(timer));
    });
  }

  #count() {
    if (this.#plan !== undefined && ++this.#counted === this.#plan.count) this.#plan.onMet?.();
  }

  /** @type {(count: number, options?: {wait?: boolean | number}) => void} */
  plan(count, options) {
    if (this.#plan !== undefined) throw new Error('cannot set plan more than once');
    internals.validators.validateUint32(count, 'count');
    this.#plan = { count, wait: options?.wait ?? false };
  }

  get assert() {
    if (this.#assert !== undefined) return this.#assert;
    const own = Object.entries(require('assert')).filter(([name]) => /^[a-z]/.test(name) && name !== 'strict');
    const counting = [...own, ...customAssertions].map(([name, assertion]) => [
      name,
      (/** @type {unknown[]} */ ...args) => {
        this.#count();
        // assert.ok would quote the source of its caller, which is this line.
        if (name === 'ok' && !args[0]) return assertion(args[0], args[1] ?? `t.assert.ok was given a falsy value`);
        return assertion.apply(this, args);
      },
    ]);
    return (this.#assert = { ...refusing('t.assert', ['snapshot', 'fileSnapshot']), ...Object.fromEntries(counting) });
  }

  get mock() {
    return (this.#mock ??= newMockTracker());
  }

  get error() {
    return this.#test.failure?.error ?? null;
  }

  get workerId() {
    return 1;
  }

  get tags() {
    return guard.refuse('t.tags of node:test');
  }

  /** @param {unknown} isOn */
  runOnly(isOn) {
    if (isOn) guard.refuse('t.runOnly of node:test');
  }

  skip() {
    this.#test.isSkipped = true;
  }

  todo() {
    this.#test.isTodo = true;
  }

  /** @param {...unknown} args */
  test(...args) {
    this.#count();
    return this.#test.addSubtest(args, {});
  }

  /** @type {(fn: Function, options?: object) => void} */
  before(fn, options) {
    this.#test.addHook('before', fn, options);
  }

  /** @type {(fn: Function, options?: object) => void} */
  after(fn, options) {
    this.#test.addHook('after', fn, options);
  }

  /** @type {(fn: Function, options?: object) => void} */
  beforeEach(fn, options) {
    this.#test.addHook('beforeEach', fn, options);
  }

  /** @type {(fn: Function, options?: object) => void} */
  afterEach(fn, options) {
    this.#test.addHook('afterEach', fn, options);
  }

  /**
   * @param {() => unknown} condition Tried until it does not throw.
   * @param {{interval?: number, timeout?: number}} [options]
   */
  waitFor(condition, { interval = WAIT_INTERVAL_MS, timeout = WAIT_TIMEOUT_MS } = {}) {
    const late = new Error('waitFor() timed out');
    return new Promise((resolve, reject) => {
      /** @type {NodeJS.Timeout | undefined} */
      let pause;
      const waitForTimeout = () => {
        clearTimeout(pause);
        reject(late);
      };
      const deadline = setTimeout(waitForTimeout, timeout);
      const tryCondition = async () => {
        try {
          resolve(await condition());
          clearTimeout(deadline);
        } catch (error) {
          late.cause = error;
          pause = setTimeout(tryCondition, interval);
        }
      };
      tryCondition();
    });
  }
}

module.exports = { SuiteContext, TestContext, customAssertions, newMockTracker, refusing };
