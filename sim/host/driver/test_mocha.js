// The stand-in for mocha's globals: it collects suites, tests and hooks. test_mocha_run.js runs them.
'use strict';

const { pathToFileURL } = require('url');
const configuration = require('./configuration.js');
const guard = require('./guard.js');
const modules = require('./modules.js');
const testFile = require('./test_file.js');
const { internals } = require('./node_compat.js');
const { replace } = require('./patch.js');
const { Runnable, abort, runSelected } = require('./test_mocha_run.js');
const { readSettings } = require('./test_mocha_settings.js');

const { Module } = internals.cjsLoader;

/** @type {InstanceType<typeof Runnable> | undefined} The suite that is being described. */
let describing;
/** @type {InstanceType<typeof Runnable> | undefined} */
let selected;
/** @type {ReturnType<typeof readSettings>} */
let settings;

function start() {
  if (testFile.isListing()) testFile.endList(false);
  else if (selected !== undefined) runSelected(selected);
}

/** Nothing runs until the whole file has loaded, which a top-level await can put off. */
function startOnceLoaded() {
  if (!modules.isModule()) return void testFile.setImmediate(start);
  const loader = internals.esmLoader.getOrInitializeCascadedLoader();
  const loaded = loader.import(pathToFileURL(configuration.program).href, undefined, { __proto__: null });
  loaded.then(() => testFile.setImmediate(start), testFile.fail);
}

function current() {
  if (describing !== undefined) return describing;
  describing = new Runnable('suite', '', undefined, undefined);
  if (settings.timeout !== undefined) describing.timeout(settings.timeout);
  if (settings.retries !== undefined) describing.retries(Number(settings.retries));
  testFile.begin(abort, () =>
    abort(testFile.runnerError('the test never settled: nothing was left that could end it')),
  );
  startOnceLoaded();
  return describing;
}

/** @typedef {(title: unknown, fn: Function | undefined, skip: string, only: boolean) => unknown} Define */

/** @type {Define} */
function defineSuite(title, fn, skip, only) {
  const parent = current();
  const suite = new Runnable('suite', String(title), parent, undefined, skip, only);
  if (typeof fn !== 'function' && !skip) throw new TypeError(`the suite "${title}" has no function`);
  describing = suite;
  try {
    fn?.call(suite);
  } finally {
    describing = parent;
  }
  return suite;
}

/** @type {Define} */
function defineTest(title, fn, skip, only) {
  const test = new Runnable('test', String(title), current(), fn, skip || (fn ? '' : 'pending'), only);
  if (testFile.declare(test)) selected = test;
  return test;
}

/** @param {Define} define */
function withVariants(define) {
  /** @type {(skip: string, only: boolean) => (title: unknown, fn?: Function) => unknown} */
  const variant = (skip, only) => (title, fn) => define(title, fn, skip, only);
  return Object.assign(variant('', false), { skip: variant('skip', false), only: variant('', true) });
}

/** @param {string} kind */
const hook =
  (kind) =>
  (/** @type {any[]} */ ...args) => {
    const suite = current();
    const added = new Runnable('hook', `the ${kind} hook`, suite, args.at(-1));
    suite.hooks[kind].push(added);
    return added;
  };

/** Those of mocha's bdd and tdd interfaces. */
function newGlobals() {
  const [describe, it] = [defineSuite, defineTest].map(withVariants);
  const [before, after, beforeEach, afterEach] = ['before', 'after', 'beforeEach', 'afterEach'].map(hook);
  const aliases = { context: describe, specify: it, xdescribe: describe.skip, xcontext: describe.skip, xit: it.skip };
  const tdd = { suite: describe, test: it, suiteSetup: before, suiteTeardown: after, setup: beforeEach };
  return { describe, it, before, after, beforeEach, afterEach, ...aliases, ...tdd, teardown: afterEach };
}

/** @param {object} exports What `require('mocha')` is to give, if the package is there. */
function standInForPackage(exports) {
  let filename = '';
  try {
    filename = Module.createRequire(configuration.program).resolve('mocha');
  } catch {}
  return () => filename && (Module._cache[filename] = Object.assign(new Module(filename), { exports, loaded: true }));
}

function loadSetupFiles() {
  for (const file of settings.setupFiles()) {
    const { mochaHooks = {} } = Module._load(file, null, false) ?? {};
    for (const [kind, fns] of Object.entries(typeof mochaHooks === 'function' ? mochaHooks() : mochaHooks)) {
      for (const fn of [fns].flat()) hook(kind.replace(/All$/, ''))(fn);
    }
  }
}

function install() {
  settings = readSettings();
  const globals = newGlobals();
  Object.assign(globalThis, globals);
  const providePackage = standInForPackage(globals);
  replace(modules, 'runEntry', (runEntry) => (drain) => {
    providePackage();
    try {
      loadSetupFiles();
    } catch (error) {
      guard.stop(`what mocha's configuration requires cannot be loaded: ${String(error).split('\n')[0]}`);
    }
    try {
      runEntry(drain);
    } catch (error) {
      // A listener of the file's own would otherwise take the error, and the tests after it would go missing.
      if (!testFile.isInUse()) throw error;
      testFile.fail(error);
    }
  });
}

module.exports = { install };
