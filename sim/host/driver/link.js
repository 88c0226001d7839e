// Requests to the loop. Those that need no answer are sent in bulk.
'use strict';

const wire = require('./wire.js');
const { Tag } = require('./protocol.js');

/** @typedef {import('./wire.js').Value} Value */

const PAUSE_AFTER_BYTES = 1 << 16;

let requestCount = 0;
let busyNs = 0;
/** @type {(() => void) | undefined} */
let beforeNextRecord;

/**
 * Adds a record that does not interrupt a busy-wait.
 * @param {number} tag
 * @param {Value[]} values
 */
function put(tag, values) {
  if (beforeNextRecord !== undefined) {
    const pending = beforeNextRecord;
    beforeNextRecord = undefined;
    pending();
  }
  if (busyNs > 0) {
    wire.put(Tag.Busy, [busyNs]);
    busyNs = 0;
  }
  wire.put(tag, values);
}

function awaitAnswer() {
  wire.endFrame();
  wire.peek();
  return wire.take();
}

/** Has C++ look at the requests so far, so that a limit can stop the run. */
function pause() {
  put(Tag.Pause, []);
  awaitAnswer();
}

function pauseIfLong() {
  if (wire.frameBytes() > PAUSE_AFTER_BYTES) pause();
}

/**
 * Makes a request that has no answer.
 * @param {number} tag
 * @param {...Value} values
 */
function tell(tag, ...values) {
  requestCount++;
  put(tag, values);
  pauseIfLong();
}

/**
 * Makes a request and waits for its answer.
 * @param {number} tag
 * @param {...Value} values
 * @returns {any[]}
 */
function ask(tag, ...values) {
  requestCount++;
  put(tag, values);
  return awaitAnswer();
}

/**
 * Ends a call from the loop.
 * @param {number} completion
 * @param {boolean} isLast Whether the rest of the frame is the exit.
 */
function done(completion, isLast) {
  requestCount++;
  put(Tag.Done, [completion, isLast]);
}

/**
 * Sends the run's last request. It gets no answer: the process is restored or killed while it waits.
 * @param {number} tag
 * @param {Value[]} values
 * @returns {never}
 */
function end(tag, values) {
  put(tag, values);
  return /** @type {never} */ (awaitAnswer());
}

module.exports = {
  tell,
  ask,
  pause,
  pauseIfLong,
  done,
  end,
  /** @type {(tag: number, ...values: Value[]) => void} Like `tell`, for what does not interrupt a busy-wait. */
  note: (tag, ...values) => put(tag, values),
  /** Changes with each request. */
  requestCount: () => requestCount,
  /** @param {number} ns Time spent on the main thread; it is sent ahead of the next request. */
  spend(ns) {
    busyNs += ns;
  },
  /** @param {(() => void) | undefined} action */
  beforeNextRecord(action) {
    beforeNextRecord = action;
  },
};
