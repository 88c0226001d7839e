// Drains, uncaught exceptions and the end of the process. Node's native code does these; the listeners are its own.
'use strict';

const EventEmitter = require('events');
const { inspect } = require('util');
const guard = require('./guard.js');
const link = require('./link.js');
const modules = require('./modules.js');
const run = require('./run.js');
const timers = require('./timers.js');
const tracing = require('./tracing.js');
const { internals, privateProcess } = require('./node_compat.js');
const { replace } = require('./patch.js');
const { reportIncompatibility } = require('./incompatibility.js');
const { isDriverFault, userFrames, withRelativePaths } = require('./places.js');
const { Tag } = require('./protocol.js');

const [FAILURE, HANDLER_FAILURE, UNSETTLED_AWAIT, ABORTED] = [1, 7, 13, 134];
const [PID, PARENT_PID] = [4242, 4241];

/** @type {any} */
const nodeProcess = process;
const { _fatalException: handleException, _tickCallback: drain } = privateProcess;

/** @type {string[]} The message and stack of the exception that is killing the process. */
let cause = [];

/**
 * @param {any} thrown
 * @returns {[string, string]}
 */
function formatException(thrown) {
  try {
    if (typeof thrown?.stack !== 'string') return [`Uncaught ${inspect(thrown)}`, ''];
    return [withRelativePaths(Error.prototype.toString.call(thrown)), userFrames(thrown.stack)];
  } catch {
    return ['Uncaught exception that cannot be printed', ''];
  }
}

/** @param {unknown} thrown */
function describe(thrown) {
  const failure = formatException(thrown);
  if (isDriverFault(thrown)) reportIncompatibility(`the driver failed with ${failure[0]}`);
  return failure;
}

/**
 * @param {unknown} code
 * @returns {never}
 */
function exit(code) {
  tracing.end();
  return link.end(Tag.Exit, [Number(code) | 0, ...cause]);
}

/** @param {string[] | undefined} failure Ends the run at once: with exit code 1 if a message and a stack are given. */
function endWith(failure) {
  cause = failure ?? [];
  exit(failure ? FAILURE : 0);
}

/**
 * Gives an exception to the program's handlers. If none takes it, the run ends.
 * @param {unknown} error
 * @param {boolean} isFromPromise
 */
function raise(error, isFromPromise) {
  const hasHandler = process.listenerCount('uncaughtException') > 0 || process.hasUncaughtExceptionCaptureCallback();
  try {
    const failure = describe(error);
    link.tell(Tag.Threw, ...failure, hasHandler);
    tracing.end();
    if (!hasHandler) cause = failure;
    const handle = () => timers.withoutEmptyImmediate(() => handleException(error, isFromPromise));
    if (hasHandler ? tracing.asHandler('uncaughtException', handle) : handle()) link.tell(Tag.Handled);
    else exit(process.exitCode ?? FAILURE);
  } catch (second) {
    cause = formatException(second);
    link.tell(Tag.Threw, cause[0], cause[1], false);
    exit(HANDLER_FAILURE);
  }
}

/** Whether the loop holds nothing of the program's, and `beforeExit` would run none of it. */
function hasOnlyExitLeft() {
  return (
    !run.hasHandles() && process.emit === emit && process.listenerCount('beforeExit') === 0 && !guard.realRequest()
  );
}

function runBeforeExit() {
  guard.checkNothingRealIsPending();
  process.emit('beforeExit', Number(process.exitCode ?? 0));
}

function runExit() {
  const isUnsettled = modules.entryIsUnsettled();
  if (isUnsettled && run.unsettledAwaitCodeIsVisible) process.exitCode ??= UNSETTLED_AWAIT;
  nodeProcess._exiting = true;
  for (const step of [() => process.emit('exit', Number(process.exitCode ?? 0)), drain]) {
    try {
      step();
    } catch (error) {
      raise(error, false);
    }
  }
  if (isUnsettled && (process.exitCode ?? UNSETTLED_AWAIT) === UNSETTLED_AWAIT) {
    cause = ['A top-level await never settled', ''];
  }
  exit(process.exitCode ?? (isUnsettled ? UNSETTLED_AWAIT : 0));
}

/**
 * @this {unknown}
 * @param {string} event
 * @param {...any} args
 * @returns {boolean}
 */
function emit(event, ...args) {
  const send = () => Reflect.apply(EventEmitter.prototype.emit, this, [event, ...args]);
  const isHeard = process.listenerCount(event) > 0;
  if (event !== 'unhandledRejection' && event !== 'rejectionHandled') return send();
  if (isHeard) return tracing.asHandler(event, send);
  return send() || (event === 'unhandledRejection' && !run.unhandledRejectionIsFatal);
}

function install() {
  // Native code calls this for what is thrown in a microtask, and for unhandled rejections.
  nodeProcess._fatalException = (/** @type {unknown} */ error, /** @type {boolean} */ isFromPromise) => {
    raise(error, isFromPromise);
    return true;
  };
  replace(process, 'reallyExit', () => (code) => {
    tracing.locate('process.exit');
    exit(code);
  });
  replace(process, 'abort', () => () => nodeProcess.reallyExit(ABORTED));
  nodeProcess.emit = emit;

  // Without these, no signal is ever caught.
  process.removeListener('newListener', internals.signals.startListeningIfSignal);
  process.removeListener('removeListener', internals.signals.stopListeningIfSignal);
  for (const [key, value] of Object.entries({ pid: PID, ppid: PARENT_PID, title: 'node', debugPort: 9229 })) {
    Reflect.deleteProperty(process, key);
    nodeProcess[key] = value;
  }
  run.warmUpCleanups.push(() => (nodeProcess._exiting = false));
}

module.exports = {
  install,
  drain: /** @type {() => void} */ (drain),
  describe,
  endWith,
  raise,
  hasOnlyExitLeft,
  runBeforeExit,
  runExit,
};
