// The process's side of the simulated disk: its directory, umask and descriptors, and the way there and back.
'use strict';

const guard = require('./guard.js');
const link = require('./link.js');
const pool = require('./pool.js');
const stdio = require('./stdio.js');
const written = require('./fs_written.js');
const { systemError } = require('./fs_errors.js');
const { NO_DESCRIPTOR, Op, createCall, resultOf, valuesOf } = require('./fs_wire.js');
const { bindings } = require('./node_compat.js');
const { Tag } = require('./protocol.js');
const { locate: locateInTrace } = require('./tracing.js');

/**
 * A call, and what to make of its result.
 * @typedef {object} Step
 * @property {import('./fs_wire.js').Call} call
 * @property {string | undefined} syscall Errors name this, or else the system call that failed.
 * @property {Path | undefined} path As errors show it.
 * @property {Path | undefined} dest
 * @property {(result: import('./fs_wire.js').Result) => boolean} showsPath Whether the error for `result` has `path`.
 * @property {(result: import('./fs_wire.js').Result) => unknown} finish Gives the value, if all went well.
 * @property {() => void} undo Runs if it did not.
 * @property {number[]} tolerated Errors that give undefined instead.
 *
 * @typedef {import('./fs_wire.js').Path} Path
 */

const [STDIN, STDERR] = [0, 2];
/** Node itself holds about this many. */
const FIRST_DESCRIPTOR = 17;
const SLASH = 0x2f;
const { EINVAL } = bindings.constants.os.errno;
/** Device, mode, links, owner, group, device type and block size; the rest is zeros. */
const PIPE_STATUS = [0, 0o10600, 1, 0, 0, 0, 4096, ...Array(11).fill(0)];
/** On the real disk, these lead to loopsim's own descriptors. */
const DESCRIPTOR_PATHS = /^\/(dev\/(stdin|stdout|stderr|fd\/)|proc\/self\/fd\/)/;

const state = {
  directory: process.cwd(),
  umask: process.umask(),
  /** @type {boolean[]} */
  isTaken: [],
  noneFreeBelow: FIRST_DESCRIPTOR,
  suffixes: 0,
  isInstant: false,
  /** @type {unknown} The program's callback for the call being made, which traces name. */
  callback: undefined,
};

/** @type {Step} */
const DEFAULT_STEP = {
  call: createCall({}),
  syscall: undefined,
  path: undefined,
  dest: undefined,
  showsPath: () => true,
  finish: () => undefined,
  undo: () => {},
  tolerated: [],
};

/**
 * As in `createCall`, every field is an own property.
 * @param {Partial<import('./fs_wire.js').Call>} call
 * @param {Partial<Step>} [fields]
 * @returns {Step}
 */
const createStep = (call, fields) => ({ ...DEFAULT_STEP, call: createCall(call), ...fields });

/**
 * The disk has no current directory, and must see every dot and slash as it was given.
 * @param {Path} path
 */
function locate(path) {
  const isText = typeof path === 'string';
  if (path.length === 0) return '';
  if (path[0] !== (isText ? '/' : SLASH)) {
    return isText ? `${state.directory}/${path}` : Buffer.concat([Buffer.from(`${state.directory}/`), path]);
  }
  const copy = isText ? path : Buffer.from(path);
  if (DESCRIPTOR_PATHS.test(`${copy}`)) guard.refuse(`the file ${copy}`);
  return copy;
}

/** @param {number} mode */
const masked = (mode) => mode & ~state.umask;

/** The lowest that is free, as Linux gives. */
function takeDescriptor() {
  while (state.isTaken[state.noneFreeBelow]) state.noneFreeBelow++;
  state.isTaken[state.noneFreeBelow] = true;
  return state.noneFreeBelow;
}

/** @param {number} fd */
function freeDescriptor(fd) {
  state.isTaken[fd] = false;
  state.noneFreeBelow = Math.min(state.noneFreeBelow, fd);
}

/** Six characters for mkdtemp and mkstemp, the same in every run. */
const uniqueSuffix = () => `L${(++state.suffixes).toString(36).padStart(5, '0')}`;

/**
 * The standard descriptors are pipes, which the disk knows nothing of.
 * @param {import('./fs_wire.js').Call} call
 * @returns {import('./fs_wire.js').Result}
 */
function useStandardStream({ op, fd, data }) {
  if (op === Op.Stat) return resultOf([0, '', 0, data, ...PIPE_STATUS]);
  if (op === Op.Sync) return resultOf([EINVAL, '', 0, data]);
  if (fd === STDIN || op !== Op.Write) guard.refuse(fd === STDIN ? 'reading stdin' : `this use of descriptor ${fd}`);
  stdio.write(fd, data);
  return resultOf([0, '', data.length, data]);
}

/** @param {Step} step */
const isOnStandardStream = ({ call: { fd } }) => fd > NO_DESCRIPTOR && fd <= STDERR;

/**
 * @param {Step} step
 * @param {import('./fs_wire.js').Result} result
 * @returns {[Error | null, any]}
 */
function conclude(step, result) {
  if (result.error === 0) return [null, step.finish(result)];
  step.undo();
  if (step.tolerated.includes(result.error)) return [null, undefined];
  const syscall = step.syscall ?? result.syscall;
  const path = step.showsPath(result) ? step.path : undefined;
  return [systemError(result.error, syscall, path, step.dest), undefined];
}

/**
 * Makes a synchronous call.
 * @param {string} name For traces.
 * @param {Step} step
 */
function attempt(name, step) {
  if (isOnStandardStream(step)) return conclude(step, useStandardStream(step.call));
  written.note(step.call);
  locateInTrace(`${name}Sync`);
  return conclude(step, resultOf(link.ask(Tag.CallFile, ...valuesOf(step.call, state.isInstant))));
}

/**
 * Makes a call that is part of a call on a socket, without the disk's latency.
 * @param {Path} path
 * @param {Partial<import('./fs_wire.js').Call>} call
 */
const callForSocket = (path, call) =>
  resultOf(link.ask(Tag.CallFile, ...valuesOf(createCall({ ...call, path: locate(path) }), true)));

/**
 * Like `attempt`, but throws its error.
 * @param {string} name
 * @param {Step} step
 * @param {Function} [below] The error's stack starts at the caller of this.
 */
function perform(name, step, below = perform) {
  const [error, value] = attempt(name, step);
  if (error === null) return value;
  Error.captureStackTrace(error, below);
  throw error;
}

/**
 * Makes a call through the pool.
 * @param {string} name
 * @param {Step} step
 * @param {(error: Error | null, value?: any) => void} done
 */
function submit(name, step, done) {
  const { callback } = state;
  state.callback = undefined;
  if (isOnStandardStream(step)) {
    // A refusal should name the line of the call.
    if (step.call.op !== Op.Write) useStandardStream(step.call);
    pool.submit(name, () => done(...attempt(name, step)), { callback });
    return;
  }
  written.note(step.call);
  const file = valuesOf(step.call, false);
  pool.submit(name, (values) => done(...conclude(step, resultOf(values))), { file, callback });
}

/** @type {(name: string, step: Step) => Promise<any>} */
const promise = (name, step) =>
  new Promise((resolve, reject) => {
    state.callback = undefined;
    submit(name, step, (error, value) => (error === null ? resolve(value) : reject(error)));
  });

/**
 * For work on a whole tree that Node does in one trip. The trip comes first; the calls are all made as it ends.
 * @param {string} name
 * @param {Path} root
 * @param {() => unknown} work
 * @param {(error: Error | null, value?: any) => void} done
 */
function submitWork(name, root, work, done) {
  submit(name, createStep({ op: Op.Access, path: locate(root) }), () => {
    let value;
    state.isInstant = true;
    try {
      value = work();
    } catch (error) {
      state.isInstant = false;
      return done(/** @type {Error} */ (error));
    }
    state.isInstant = false;
    return done(null, value);
  });
}

module.exports = {
  state,
  locate,
  masked,
  takeDescriptor,
  freeDescriptor,
  uniqueSuffix,
  createStep,
  callForSocket,
  attempt,
  perform,
  submit,
  promise,
  submitWork,
};
