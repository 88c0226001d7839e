// What sockets and ports share: a number that the loop knows them by, their calls, and their events.
'use strict';

const { AsyncResource } = require('async_hooks');
const link = require('./link.js');
const run = require('./run.js');
const { NOWHERE, placeOf, sitesOfCall } = require('./places.js');
const { Tag, enumeration } = require('./protocol.js');
const { locate } = require('./tracing.js');

/** @typedef {import('./places.js').Place} Place */

// prettier-ignore
const NetOp = enumeration(
  'Listen', 'Connect', 'Accept', 'StartReading', 'StopReading', 'Write', 'Shutdown', 'SetNoDelay', 'Reference',
  'Close', 'Reset', 'OpenChannel', 'Post', 'TakeMessage', 'TransferPort', 'AdoptPort', 'Bind', 'FailConnect',
  'HasPendingRead',
);
const NetEvent = enumeration('Connection', 'Connected', 'Data', 'End', 'Written', 'ShutDown', 'Message', 'Closed');
/** The value of a close with no callback. */
const UNHEARD = 1;

/** @type {Map<number, NetHandle>} */
const handles = new Map();
/** @type {Place} */
let lastCaller = NOWHERE;

/**
 * Keeps the caller's asynchronous context for a later callback.
 * @param {string} type
 */
const saveContext = (type) => new AsyncResource(type, { requireManualDestroy: true });

/** fetch and listen make their sockets after the call, with none of the user's code on the stack. */
function noteCaller() {
  lastCaller = placeOf();
}

function callersPlace() {
  const place = placeOf();
  return place === NOWHERE ? lastCaller : place;
}

class NetHandle {
  id = run.newHandle();
  isClosing = false;

  /**
   * @param {string} type As async_hooks names it.
   * @param {Place} origin Stands in for calls that Node's library makes by itself.
   * @param {(kind: number, error: number, value: number) => void} onEvent `error` is a libuv code.
   */
  constructor(type, origin, onEvent) {
    this.context = saveContext(type);
    this.origin = origin;
    this.onEvent = onEvent;
    handles.set(this.id, this);
  }

  /**
   * Names the next call, for traces.
   * @param {string} api
   */
  locate(api) {
    if (!run.isTraced) return;
    const place = placeOf(sitesOfCall(api));
    locate(api, undefined, place === NOWHERE ? this.origin : place);
  }

  /** Once a handle has closed, its number may be another's. */
  get isKnown() {
    return handles.get(this.id) === this;
  }

  /** @param {number} op */
  tell(op, value = 0) {
    if (this.isKnown) link.tell(Tag.TellNet, op, this.id, value, '');
  }

  /**
   * @param {number} op
   * @returns {{error: number, value: number}} `error` is a libuv code.
   */
  ask(op, value = 0, data = '') {
    const answer = link.ask(Tag.CallNet, op, this.id, value, data);
    return { error: 0 - answer[0], value: answer[1] };
  }

  close(op = NetOp.Close, isHeard = true) {
    this.isClosing = true;
    this.locate('close');
    this.tell(op, isHeard ? 0 : UNHEARD);
  }
}

/**
 * @param {number} kind
 * @param {number} id
 * @param {number} errno
 * @param {number} value
 */
function runEvent(kind, id, errno, value) {
  const handle = /** @type {NetHandle} */ (handles.get(id));
  if (kind === NetEvent.Closed) {
    handle.isClosing = true;
    run.calledNothing = value === UNHEARD;
    handles.delete(id);
    run.freeHandle(id);
    handle.context.emitDestroy();
  }
  handle.onEvent(kind, 0 - errno, value);
}

module.exports = { NetOp, NetEvent, NetHandle, saveContext, noteCaller, callersPlace, runEvent };
