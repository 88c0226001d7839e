// Ticks and microtasks: counted in every run, and in a traced run reported with the places that queued them.
'use strict';

const link = require('./link.js');
const run = require('./run.js');
const { FRAME_PATTERNS, bindings, internals } = require('./node_compat.js');
const { replace } = require('./patch.js');
const { callSites, isDriver, sitesOfCall, placeOf, NOWHERE, DEEP_ENOUGH } = require('./places.js');
const { Tag, TaskKind } = require('./protocol.js');

/**
 * @typedef {import('./places.js').Place} Place
 * @typedef {{kind: number, api: string, label: string, place: Place, isHousekeeping: boolean, id: number}} Task
 *   `id` is 0 until it is queued.
 */

const COUNT_EVERY = 4096;
const TEST_RUNNER = 'loopsim:test_';
const { getPromiseDetails, constants } = bindings.util;

let uncounted = 0;
let taskCount = 0;
/** @type {Task | undefined} */
let current;
/** An ES module's body runs in a drain. The loop's record of the main script stands in for one task at a time. */
let isInModuleMain = false;
/** @type {WeakMap<object, Task>} What settles each promise that `then` or `await` made. */
const reactions = new WeakMap();
/** @type {WeakMap<object, object[]>} The promises that wait for each pending one. */
const waiters = new WeakMap();
/**
 * @type {{promise: object, task: Task} | undefined} What was last resolved, and the job that follows if by a thenable.
 */
let resolved;

/** @param {unknown} callback */
function nameOf(callback) {
  const name = typeof callback === 'function' && Object.getOwnPropertyDescriptor(callback, 'name')?.value;
  return typeof name === 'string' ? name : '';
}

/**
 * @param {string} api
 * @param {string} label
 * @param {Place} place
 */
function notePlace(api, label, place) {
  link.note(Tag.Locate, api, label, place.file, place.line, place.column, place.caller);
}

/**
 * In a traced run, gives the place of the request that follows.
 * @param {string} api
 * @param {unknown} [callback]
 * @param {Place} [place]
 */
function locate(api, callback, place) {
  if (!run.isTraced) return;
  queueReactions();
  place ??= placeOf(sitesOfCall(api));
  notePlace(api, nameOf(callback), place);
}

function count() {
  if (++uncounted < COUNT_EVERY) return;
  uncounted = 0;
  link.note(Tag.Count, COUNT_EVERY);
  link.pause();
}

/** @param {Task} task */
function queue(task) {
  notePlace(task.api, task.label, task.place);
  link.note(Tag.Queue, task.kind, (task.id = ++taskCount));
}

/** V8 calls its hook just before it resolves a promise, so what came of that is found out at the next event. */
function queueReactions() {
  if (resolved === undefined) return;
  const { promise, task } = resolved;
  resolved = undefined;
  if (isPending(promise)) {
    reactions.set(promise, task);
    queueIfShown(task);
    return;
  }
  for (const waiter of waiters.get(promise) ?? []) queueIfShown(reactions.get(waiter));
  waiters.delete(promise);
}

/** @param {Task | undefined} task */
function queueIfShown(task) {
  if (task !== undefined && !task.isHousekeeping && task.id === 0) queue(task);
}

/** @param {object} promise */
const isPending = (promise) => getPromiseDetails(promise)[0] === constants.kPending;

/**
 * Node's own housekeeping is shown only if it makes a request.
 * @param {Task} task
 */
function begin(task) {
  end();
  current = task;
  const show = () => {
    if (task.id === 0) queue(task);
    if (isInModuleMain) link.note(Tag.End);
    link.note(Tag.Begin, task.kind, task.id, '');
  };
  if (task.id === 0 && task.isHousekeeping) link.beforeNextRecord(show);
  else show();
}

/** Ends the tick or microtask that is running, if one is. */
function end() {
  if (!run.isTraced) return;
  queueReactions();
  link.beforeNextRecord(undefined);
  if (current !== undefined && current.id !== 0 && !isInModuleMain) link.note(Tag.End);
  current = undefined;
  link.pauseIfLong();
}

/**
 * @param {number} kind
 * @param {string} api
 * @param {Function} callback
 * @param {any} subject The callback's first argument.
 */
function traced(kind, api, callback, subject) {
  // Each console.log queues one of these, and looking at the stack is slow.
  const isConsole =
    nameOf(callback) === 'afterWriteTick' &&
    subject?.stream?._isStdio === true &&
    subject.cb === Reflect.get(console, '_stdoutErrorHandler');
  const sites = isConsole ? [] : callSites(DEEP_ENOUGH);
  const isHousekeeping = isConsole || sites.some((site) => FRAME_PATTERNS.housekeeping.test(site.getFileName() ?? ''));
  const task = { kind, api, label: nameOf(callback), place: placeOf(sites), isHousekeeping, id: 0 };
  queueReactions();
  queueIfShown(task);
  return (/** @type {unknown[]} */ ...args) => {
    begin(task);
    callback(...args);
    end();
  };
}

/**
 * @param {string} [api] By default the method of Promise that is being called, if one is.
 * @returns {Task}
 */
function microtaskFromHere(api) {
  const all = callSites(DEEP_ENOUGH);
  const sites = all.filter((site) => !isDriver(site) && !FRAME_PATTERNS.promisePlumbing.test(site.getFileName() ?? ''));
  const caller = sites.findIndex((site) => site.getFileName());
  api ??=
    sites
      .slice(0, Math.max(caller, 0))
      .findLast((site) => site.getFunctionName())
      ?.getFunctionName() ?? 'await';
  const isRunners = all
    .slice(0, caller < 0 ? all.length : all.indexOf(sites[caller]))
    .some((site) => site.getFileName()?.startsWith(TEST_RUNNER));
  const isHousekeeping =
    isRunners ||
    (caller < 0 ? !!current?.isHousekeeping : FRAME_PATTERNS.loaders.test(sites[caller].getFileName() ?? ''));
  const place = caller < 0 ? (current?.place ?? NOWHERE) : placeOf(sites);
  return { kind: TaskKind.Microtask, api, label: '', place, isHousekeeping, id: 0 };
}

const promiseHooks = {
  /**
   * @param {object} promise
   * @param {object | undefined} parent
   */
  init(promise, parent) {
    queueReactions();
    if (parent === undefined) return;
    const task = microtaskFromHere();
    reactions.set(promise, task);
    if (!isPending(parent)) queueIfShown(task);
    else if (waiters.has(parent)) waiters.get(parent)?.push(promise);
    else waiters.set(parent, [promise]);
  },
  /** @param {object} promise */
  settled(promise) {
    queueReactions();
    // `await` wraps a plain value in a promise that has a parent, but is no reaction to it.
    reactions.delete(promise);
    resolved = { promise, task: microtaskFromHere('resolve') };
  },
  /** @param {object} promise */
  before(promise) {
    end();
    count();
    begin(reactions.get(promise) ?? { ...microtaskFromHere('resolve'), isHousekeeping: true });
    reactions.delete(promise);
  },
  after: end,
};

function startRun() {
  if (run.isTraced) internals.promiseHooks.createHook(promiseHooks);
}

/**
 * Shows the listeners of a process event as a task of their own.
 * @template Result
 * @param {string} event
 * @param {() => Result} emit
 */
function asHandler(event, emit) {
  if (!run.isTraced) return emit();
  queueReactions();
  link.note(Tag.Begin, TaskKind.Handler, 0, event);
  try {
    return emit();
  } finally {
    queueReactions();
    link.note(Tag.End);
  }
}

/** @param {boolean} isInside */
function setInModuleMain(isInside) {
  end();
  isInModuleMain = isInside;
}

/** The body of the entry module belongs to the main script, not to the loader's microtask. */
function showAsMain() {
  if (!isInModuleMain) return;
  link.beforeNextRecord(undefined);
  current = undefined;
}

/**
 * @param {any} owner
 * @param {string} api
 * @param {number} kind
 */
function watchQueue(owner, api, kind) {
  replace(owner, api, (enqueue) => (callback, ...args) => {
    if (typeof callback !== 'function') return enqueue(callback);
    count();
    return enqueue(run.isTraced ? traced(kind, api, callback, args[0]) : callback, ...args);
  });
}

function install() {
  watchQueue(process, 'nextTick', TaskKind.Tick);
  watchQueue(globalThis, 'queueMicrotask', TaskKind.Microtask);
  run.warmUpCleanups.push(() => (uncounted = 0));
}

module.exports = { install, startRun, locate, end, asHandler, setInModuleMain, showAsMain };
