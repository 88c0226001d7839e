// Date, performance.now, hrtime, and the other ways to tell the time or pass it.
'use strict';

const guard = require('./guard.js');
const link = require('./link.js');
const run = require('./run.js');
const {
  FRAME_PATTERNS,
  MODULE_IDS,
  bindings,
  internals,
  overrideBinding,
  overridePrimordials,
} = require('./node_compat.js');
const { replace } = require('./patch.js');
const { callSites } = require('./places.js');
const { ClockKind, Tag } = require('./protocol.js');
const { locate } = require('./tracing.js');

/** The wall clock when the main script starts: 2030-01-01T00:00:00Z, later than the files that it may read. */
const EPOCH_MS = 1_893_456_000_000;
/** How long the process, and the machine, have been up by then. */
const STARTUP_MS = 30;
const UPTIME_NS = 1_000_000_000_000;

const NS_PER_MS = 1e6;
const [LEAST_STEP_NS, MOST_STEP_NS, STEPS_PER_DOUBLING] = [1000, 20_000, 256];
const LONGEST_BUSY_MS = 2 ** 31 - 1;

const { floor, min, max } = Math;
const { isNaN } = Number;
const RealDate = Date;

/** The busy-wait under way: the request count that it began with, its length, and each clock's reading less that. */
let spinRequest = -1;
let spunNs = 0;
const spinBase = [NaN, NaN];
let lacksFraction = false;
let quietNs = 0;

/** @param {Function} api */
function isIncidental(api) {
  const [file, callerFile] = callSites(2, api).map((site) => site.getFileName());
  // fetch reads the global `performance` to age its idle connections.
  if (callerFile === `node:${MODULE_IDS.undici}` && file?.startsWith('node:')) return true;
  return !!file && file.startsWith('node:') && !FRAME_PATTERNS.clockReaders.test(file);
}

/**
 * Nanoseconds since the main script began. Reads with no other request between them are a busy-wait: each moves the
 * clock on by a step that grows with the wait, and only the first is a question.
 * @param {number} kind
 * @param {Function} api The function that was called to tell the time.
 */
function read(kind, api) {
  const isSpinning = spinRequest === link.requestCount();
  if (isSpinning && !isNaN(spinBase[kind])) {
    if (kind === ClockKind.Wall && lacksFraction) {
      spinBase[kind] += link.ask(Tag.ReadFraction)[0];
      spinRequest = link.requestCount();
      lacksFraction = false;
    }
    const step = floor(min(max(spunNs / STEPS_PER_DOUBLING, LEAST_STEP_NS), MOST_STEP_NS));
    spunNs += step;
    link.spend(step);
  } else if (isIncidental(api)) {
    return quietNs;
  } else {
    if (!isSpinning) {
      spunNs = 0;
      spinBase[0] = spinBase[1] = NaN;
    }
    locate(kind === ClockKind.Wall ? 'Date' : api.name);
    spinBase[kind] = link.ask(Tag.ReadClock, kind)[0] - spunNs;
    lacksFraction ||= kind === ClockKind.Wall;
    spinRequest = link.requestCount();
  }
  const reading = spinBase[kind] + spunNs;
  if (reading > quietNs) quietNs = reading;
  return reading;
}

/** @param {Function} api */
const wallMs = (api) => EPOCH_MS + floor(read(ClockKind.Wall, api) / NS_PER_MS);

/**
 * Milliseconds since the main script began, as far as the program's history proves: by what it has read, and by
 * the timers that have fired. It costs no request, and does not depend on the schedule.
 */
const quietMs = () => quietNs / NS_PER_MS;

/** @param {number} ms A time on the quiet clock that has now passed. */
function reach(ms) {
  quietNs = max(quietNs, ms * NS_PER_MS);
}

function installDate() {
  replace(RealDate, 'now', () => {
    const now = () => wallMs(now);
    return now;
  });
  replace(
    globalThis,
    'Date',
    () =>
      function Date(...args) {
        if (new.target === undefined) return new RealDate(wallMs(Date)).toString();
        return Reflect.construct(RealDate, args.length > 0 ? args : [wallMs(Date)], new.target);
      },
  );
  Object.defineProperty(RealDate.prototype, 'constructor', { value: globalThis.Date });

  // Given no date, these format the present.
  const formats = Intl.DateTimeFormat.prototype;
  replace(
    formats,
    'formatToParts',
    (original) =>
      function (date = Date.now()) {
        return original.call(this, date);
      },
  );
  const boundFormat = Object.getOwnPropertyDescriptor(formats, 'format')?.get;
  Object.defineProperty(formats, 'format', {
    get() {
      const format = boundFormat?.call(this);
      return (date = Date.now()) => format(date);
    },
  });
}

function installTemporal() {
  const { Temporal } = /** @type {any} */ (globalThis);
  if (Temporal === undefined) return;
  const instant = () => Temporal.Instant.fromEpochMilliseconds(Date.now());
  const zoned = (zone = Temporal.Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
  replace(Temporal.Now, 'instant', () => instant);
  replace(Temporal.Now, 'zonedDateTimeISO', () => zoned);
  for (const part of ['DateTime', 'Date', 'Time']) {
    replace(Temporal.Now, `plain${part}ISO`, () => (zone) => zoned(zone)[`toPlain${part}`]());
  }
}

function installMonotonic() {
  const performance = internals.performanceUtils;
  const now = () => STARTUP_MS + read(ClockKind.Monotonic, now) / NS_PER_MS;
  performance.now = now;
  // Older releases have a constant instead.
  if ('getTimeOriginTimestamp' in performance) performance.getTimeOriginTimestamp = () => EPOCH_MS - STARTUP_MS;

  // Node's hrtime has the binding fill this buffer.
  const binding = bindings.process;
  const words = binding.hrtimeBuffer;
  const whole = new BigUint64Array(words.buffer, 0, 1);
  const { hrtime } = process;
  const { bigint } = hrtime;
  binding.hrtime = () => {
    const ns = UPTIME_NS + read(ClockKind.Monotonic, hrtime);
    words[0] = 0;
    words[1] = ns / 1e9;
    words[2] = ns % 1e9;
  };
  binding.hrtimeBigInt = () => {
    whole[0] = BigInt(UPTIME_NS + floor(read(ClockKind.Monotonic, bigint)));
  };
  replace(process, 'uptime', () => () => now() / 1000);
}

/** With no other thread, a wait on shared memory is a way to sleep. */
function installSleep() {
  replace(Atomics, 'wait', (original) => (array, index, value, timeout) => {
    const result = original(array, index, value, 0);
    if (result === 'not-equal') return result;
    const ms = max(Number(timeout), 0);
    if (!(ms <= LONGEST_BUSY_MS)) guard.refuse('Atomics.wait without a timeout');
    locate('Atomics.wait');
    link.tell(Tag.Busy, floor(ms * NS_PER_MS));
    reach(quietMs() + ms);
    return result;
  });
}

/** The loop's clock as Node's timers store it, in milliseconds since the process started. */
const getQuietLoopTime = () => STARTUP_MS + floor(quietMs());

/** Node's library saved the real Date at start-up. It stamps headers, files and ids with it. */
function installLibraryClocks() {
  const getWallTime = () => EPOCH_MS + floor(quietMs());
  /** @type {ProxyHandler<DateConstructor>} */
  const handler = {
    construct: (target, args) => Reflect.construct(target, args.length > 0 ? args : [getWallTime()]),
  };
  overridePrimordials({ Date: new Proxy(RealDate, handler), DateNow: getWallTime });

  // util.throttle schedules by the loop's clock, and so must see delays.
  const getLibuvNow = () => {
    read(ClockKind.Monotonic, getLibuvNow);
    return getQuietLoopTime();
  };
  overrideBinding('timers', () => Object.create(bindings.timers, { getLibuvNow: { value: getLibuvNow } }));
}

function install() {
  installLibraryClocks();
  installDate();
  installTemporal();
  installMonotonic();
  installSleep();
  run.warmUpCleanups.push(() => (quietNs = 0));
}

module.exports = { install, EPOCH_MS, getQuietLoopTime, quietMs, reach };
