// The driver: it runs what the loop tells it to, and never returns to Node's own loop.
'use strict';

const { statSync } = require('fs');
const configuration = require('./configuration.js');
const guard = require('./guard.js');
const lifecycle = require('./lifecycle.js');
const link = require('./link.js');
const modules = require('./modules.js');
const native = require('./native.js');
const network = require('./network.js');
const policy = require('./node_compat_policy.js');
const pool = require('./pool.js');
const run = require('./run.js');
const timers = require('./timers.js');
const tracing = require('./tracing.js');
const wire = require('./wire.js');
const { formatIncompatibility, setIncompatibilityHandler } = require('./incompatibility.js');
const { hasStartupSnapshot, hasWholeFileJobs, internals } = require('./node_compat.js');
const { Completion, Input, Tag } = require('./protocol.js');

/** Each has an `install()`, which is called once, in this order, before any of the program runs. */
const PARTS = [
  require('./places.js'),
  guard,
  policy,
  require('./clock.js'),
  require('./random.js'),
  tracing,
  timers,
  require('./compute.js'),
  require('./sqlite.js'),
  require('./stdio.js'),
  network,
  lifecycle,
  modules,
  require('./fs.js'),
  require('./test_runners.js'),
];

let isDrained = true;

/** @param {any[]} flags */
function startRun(flags) {
  run.isTraced = flags[0] === 1;
  run.drainsUnasked = flags[1] === 1;
  run.moduleRunsInPoll = flags[2] === 1;
  run.unhandledRejectionIsFatal = flags[3] === 1;
  run.unsettledAwaitCodeIsVisible = flags[4] === 1;
  run.moduleBodyIsSynchronous = flags[5] === 1;
  tracing.startRun();
}

/**
 * Runs the next input, with the drain and the exit that are certain to follow it. It is one function because each of
 * the driver's frames takes the place of one in the program's stack traces.
 */
function serveInput() {
  let input = wire.peek();
  const values = wire.take();
  if (input === Input.WarmUp) {
    require('./warm_up.js').warmUp(serveInput);
    wire.put(Tag.Hello, []);
    return wire.endFrame();
  }
  if (input === Input.Start) startRun(values);
  for (;;) {
    let completion = Completion.Returned;
    run.callCount++;
    run.calledNothing = false;
    try {
      if (input === Input.Drain) lifecycle.drain();
      else if (input === Input.Timer) timers.runTimer(values[0]);
      else if (input === Input.Immediate) timers.runImmediate(values[0]);
      else if (input === Input.Job) pool.runJob(values.pop(), values);
      else if (input === Input.Net) network.runEvent(values);
      else if (input === Input.Start) modules.runEntry(lifecycle);
      else if (input === Input.BeforeExit) lifecycle.runBeforeExit();
      else return lifecycle.runExit();
    } catch (error) {
      completion = Completion.Threw;
      lifecycle.raise(error, false);
    }
    tracing.end();
    if (!run.calledNothing) isDrained = input === Input.Drain && completion === Completion.Returned;
    const owesDrain = completion === Completion.Returned && !isDrained && !run.calledNothing;
    const drainsNow = run.drainsUnasked && !run.reportsAtOnce() && owesDrain;
    const exitsNow = isDrained && !run.reportsAtOnce() && lifecycle.hasOnlyExitLeft();
    link.done(completion, exitsNow);
    if (!drainsNow && !exitsNow) return wire.endFrame();
    input = drainsNow ? Input.Drain : Input.Exit;
  }
}

/** What the result of the self-test depends on. */
function getBinaryIdentity() {
  const { dev, ino, size, mtimeMs } = statSync('/proc/self/exe');
  return [process.execPath, dev, ino, size, mtimeMs, ...process.execArgv, process.env.NODE_OPTIONS].join();
}

function install() {
  const binaryIdentity = getBinaryIdentity();
  for (const [name, value] of configuration.variables) process.env[name] = value;
  if (process.env.LD_PRELOAD === '') delete process.env.LD_PRELOAD;
  internals.asyncHooks.clearAsyncIdStack();
  for (const part of PARTS) part.install();
  policy.disableFailedAreas();
  const message = Buffer.from(
    formatIncompatibility('the kernel stopped system call %d, which would have had a real effect'),
  );
  native.installBarrier(message, message.length);
  const { node, uv } = process.versions;
  wire.put(Tag.Hello, [node, uv, modules.isModule(), binaryIdentity, hasWholeFileJobs, hasStartupSnapshot]);
  wire.endFrame();
  setIncompatibilityHandler(guard.stop);
}

/** @param {(error: unknown) => void} onError */
function start(onError) {
  // Native code calls this once the real loop has nothing left, so no frame of Node's lies below the driver's.
  Reflect.set(process, 'emit', function serve(/** @type {string} */ event) {
    if (event !== 'beforeExit') return;
    Reflect.deleteProperty(process, 'emit');
    try {
      install();
      for (;;) serveInput();
    } catch (error) {
      onError(error);
    }
  });
}

module.exports = { start };
