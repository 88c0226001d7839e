// The state of the run that all modules share. Each run starts from a checkpoint, so none of it is ever reset.
'use strict';

const CALLS_REPORTED_AT_ONCE = 10_000;

/** @type {number[]} */
const freeHandles = [];
let handleCount = 0;

const run = {
  /** The fields of the simulated Profile that the driver needs. */
  moduleRunsInPoll: false,
  moduleBodyIsSynchronous: false,
  unhandledRejectionIsFatal: true,
  unsettledAwaitCodeIsVisible: true,

  isTraced: false,
  /** Whether a drain follows every callback that returns. */
  drainsUnasked: true,
  /** Set by an event for which Node would call no JavaScript, so that no drain follows it. */
  calledNothing: false,
  callCount: 0,

  /**
   * A trace reports each callback, print and drain at once, so that it can show where a program hung. In a long
   * run that would take too long.
   */
  reportsAtOnce: () => run.isTraced && run.callCount < CALLS_REPORTED_AT_ONCE,

  /** A number for a timer, immediate, job, socket or port. */
  newHandle() {
    return freeHandles.pop() ?? ++handleCount;
  },

  hasHandles: () => freeHandles.length < handleCount,

  /** @param {number} id A handle that the loop is done with. */
  freeHandle(id) {
    freeHandles.push(id);
  },

  /** @type {(() => void)[]} Each undoes what warm_up.js, which is the driver's own code, leaves in one module. */
  warmUpCleanups: [
    () => {
      freeHandles.length = handleCount = run.callCount = 0;
    },
  ],
};

module.exports = run;
