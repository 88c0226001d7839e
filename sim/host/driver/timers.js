// Timers and immediates. Node's own objects, checks and callback wrappers stay; its queues are cut off, and the
// loop's take their place. So everything built on them, such as timers/promises, needs nothing more.
'use strict';

const clock = require('./clock.js');
const link = require('./link.js');
const run = require('./run.js');
const { bindings, internals } = require('./node_compat.js');
const { replace } = require('./patch.js');
const { Tag } = require('./protocol.js');
const { locate } = require('./tracing.js');

const binding = bindings.timers;
const linkedList = internals.linkedList;
const { Timeout, Immediate, kRefed, immediateQueue, timerListQueue, timerListMap } = internals.timers;
const { processTimers, processImmediate } = internals.timers.getTimerCallbacks(() => {});

/** Added to the start time that Node reads before an interval's callback, to mark the insertion that re-arms it. */
const REARM_MARK = 0.5;
/** What Node queues after a handled exception. The loop does that itself. */
const EMPTY_CALLBACK = 'function noop() {}';

/** @type {Map<any, number>} Each Timeout or Immediate that the loop knows. */
const ids = new Map();
/** @type {any[]} */
const objects = [];
/** @type {number[]} When each timer is due, on the quiet clock. */
const dueTimes = [];
/** @type {number[]} What the loop was told. A program can change the period of an interval through its fields. */
const delays = [];
/** @type {any} The one timer that Node's next pass will find. */
let chosen = null;
let isEnteringInterval = false;
let isHandlingException = false;
const onlyList = { expiry: 0, msecs: 0 };

/** @param {any} object */
function adopt(object) {
  const id = run.newHandle();
  ids.set(object, id);
  objects[id] = object;
  return id;
}

/** @param {any} object */
function release(object) {
  const id = ids.get(object);
  if (id === undefined) return undefined;
  ids.delete(object);
  objects[id] = undefined;
  run.freeHandle(id);
  return id;
}

/** @param {any} timer */
function start(timer) {
  const known = ids.get(timer);
  const id = known ?? adopt(timer);
  dueTimes[id] = clock.quietMs() + Math.trunc(timer._idleTimeout);
  const isRearmed = timer._idleStart % 1 === REARM_MARK;
  if (isRearmed) timer._idleStart -= REARM_MARK;
  if (isRearmed && delays[id] === timer._idleTimeout) return;
  delays[id] = timer._idleTimeout;
  const isRefresh = known !== undefined || timer._destroyed;
  locate(isRefresh ? 'refresh' : timer._repeat ? 'setInterval' : 'setTimeout', timer._onTimeout);
  link.tell(Tag.StartTimer, id, +timer._idleTimeout, !!timer._repeat, !!timer[kRefed]);
}

/**
 * @param {any} object
 * @param {number} tag
 */
function clear(object, tag) {
  const id = release(object);
  if (id !== undefined) link.tell(tag, id);
}

/** @param {number} id */
function runTimer(id) {
  const timer = (chosen = objects[id]);
  const repeats = !!timer._repeat;
  clock.reach(dueTimes[id]);
  try {
    processTimers(Infinity);
  } finally {
    // An interval also ends if the program empties its fields.
    if (timer._destroyed && repeats) clear(timer, Tag.ClearTimer);
    else if (timer._destroyed) release(timer);
  }
}

/** @param {number} id */
function runImmediate(id) {
  immediateQueue.head = objects[id];
  release(objects[id]);
  processImmediate();
}

/**
 * @template Result
 * @param {() => Result} handle Node's handling of an uncaught exception.
 */
function withoutEmptyImmediate(handle) {
  isHandlingException = true;
  try {
    return handle();
  } finally {
    isHandlingException = false;
  }
}

/**
 * @param {any} prototype
 * @param {number} tag
 */
function reportReferences(prototype, tag) {
  for (const method of ['ref', 'unref']) {
    replace(
      prototype,
      method,
      (original) =>
        function () {
          const before = this[kRefed];
          original.call(this);
          const id = ids.get(this);
          if (id !== undefined && before !== this[kRefed]) link.tell(tag, id, this[kRefed]);
          return this;
        },
    );
  }
}

/** Up to Node 22, these start a timer first and say afterwards whether it keeps the process alive. */
function reportLateReferences() {
  const timers = require('timers');
  for (const name of ['active', '_unrefActive'].filter((key) => key in timers)) {
    replace(timers, name, (original) => (timer) => {
      original(timer);
      const id = ids.get(timer);
      if (id !== undefined) link.tell(Tag.ReferenceTimer, id, !!timer[kRefed]);
    });
  }
}

function cutOffTimerLists() {
  const nothing = () => {};
  binding.scheduleTimer = binding.toggleTimerRef = binding.toggleImmediateRef = nothing;
  timerListQueue.insert = timerListQueue.removeAt = nothing;
  timerListQueue.peek = () => (chosen === null ? undefined : onlyList);
  linkedList.peek = () => chosen;
  binding.getLibuvNow = () => {
    const now = clock.getQuietLoopTime() + (isEnteringInterval ? REARM_MARK : 0);
    isEnteringInterval = false;
    return now;
  };
  linkedList.append = (/** @type {any} */ list, /** @type {any} */ timer) => {
    delete timerListMap[list.msecs];
    timer._idleNext = timer._idlePrev = list;
    start(timer);
  };
  linkedList.remove = (/** @type {any} */ timer) => {
    timer._idleNext = timer._idlePrev = null;
    if (timer !== chosen) return clear(timer, Tag.ClearTimer);
    chosen = null;
    isEnteringInterval = !!(timer._repeat && timer._onTimeout);
  };
}

/** The longest delay among the timers that keep the process alive and do not repeat. */
function longestDelay() {
  const waiting = [...ids.keys()].filter((object) => object instanceof Timeout && object[kRefed] && !object._repeat);
  return waiting.reduce((longest, timer) => Math.max(longest, timer._idleTimeout), 0);
}

function install() {
  cutOffTimerLists();
  immediateQueue.append = (/** @type {any} */ immediate) => {
    if (isHandlingException && String(immediate._onImmediate) === EMPTY_CALLBACK) return;
    locate('setImmediate', immediate._onImmediate);
    link.tell(Tag.QueueImmediate, adopt(immediate));
  };
  immediateQueue.remove = (/** @type {any} */ immediate) => clear(immediate, Tag.ClearImmediate);
  reportReferences(Timeout.prototype, Tag.ReferenceTimer);
  reportReferences(Immediate.prototype, Tag.ReferenceImmediate);
  reportLateReferences();

  replace(process, 'getActiveResourcesInfo', () => () => {
    const referenced = [...ids.keys()].filter((object) => object[kRefed]);
    return referenced
      .map((object) => (object instanceof Immediate ? 'Immediate' : 'Timeout'))
      .sort()
      .reverse();
  });
}

module.exports = { install, longestDelay, runTimer, runImmediate, withoutEmptyImmediate };
