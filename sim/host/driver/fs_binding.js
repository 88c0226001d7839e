// Stand-ins for Node's fs and fs_dir bindings. A function that is not simulated stops the run.
'use strict';

const disk = require('./fs_disk.js');
const guard = require('./guard.js');
const { copyFunctions } = require('./fs_copy.js');
const { systemError } = require('./fs_errors.js');
const { entriesOf, onDescriptor, steps } = require('./fs_steps.js');
const { readTree, treeFunctions } = require('./fs_trees.js');
const { wholeFileFunctions } = require('./fs_whole.js');
const { Op } = require('./fs_wire.js');
const { bindings } = require('./node_compat.js');
const { blockMissingMethods, isBlocked } = require('./node_compat_policy.js');

/** @typedef {import('./fs_disk.js').Step} Step */

const real = bindings.fs;
const { kUsePromises } = real;
const { O_DIRECTORY } = bindings.constants.fs;
const { EINVAL } = bindings.constants.os.errno;
/** Traces use the public names. */
const PUBLIC_NAMES = new Map([
  ['readBuffers', 'readv'],
  ['writeBuffer', 'write'],
  ['writeBuffers', 'writev'],
  ['writeString', 'write'],
]);

class FSReqCallback {
  /** @type {(error: Error | null, value?: unknown) => void} */
  oncomplete = () => {};

  /** A job that a thread has begun cannot be taken back. Node then ignores its result. */
  cancel() {}
}

/** @type {(request: FSReqCallback) => (error: Error | null, value?: unknown) => void} */
const completing = (request) => (error, value) =>
  value === undefined ? request.oncomplete(error) : request.oncomplete(error, value);

/**
 * One of the arguments says which form is wanted: a callback, a promise, or neither.
 * @param {string} name
 * @param {(...args: any[]) => Step} plan
 */
function inAllForms(name, plan) {
  /** @param {any[]} args */
  return function simulated(...args) {
    const step = plan(...args);
    const request = args.find((arg) => arg === kUsePromises || arg instanceof FSReqCallback);
    if (request === kUsePromises) return disk.promise(name, step);
    if (request !== undefined) return disk.submit(name, step, completing(request));
    return disk.perform(name, step, simulated);
  };
}

/**
 * writeSync makes its own error, from the fields of its last argument.
 * @param {(...args: any[]) => unknown} write
 * @param {(...args: any[]) => Step} plan
 * @param {number} contextIndex
 */
const withContext =
  (write, plan, contextIndex) =>
  (/** @type {any[]} */ ...args) => {
    if (args[contextIndex] === undefined) return write(...args);
    const [error, count] = disk.attempt('write', plan(...args));
    if (error !== null) Object.assign(args[contextIndex], { errno: Object(error).errno, syscall: 'write' });
    return count;
  };

/** @type {(fd: number, views: unknown[], position: unknown, request?: any) => unknown} */
function readBuffers(fd, views, position, request) {
  if (views.length > 0) return singleCalls.readBuffers(fd, views, position, request);
  // libuv rejects an empty list before it uses the pool, so even a callback runs at once.
  const error = systemError(EINVAL, 'read');
  if (request === undefined) throw error;
  return request === kUsePromises ? Promise.reject(error) : request.oncomplete(error);
}

class FileHandle {
  fd;

  /** @param {number} fd */
  constructor(fd) {
    this.fd = fd;
  }

  /** The descriptor stays open, and becomes the caller's. */
  releaseFD() {
    const { fd } = this;
    this.fd = -1;
    return fd;
  }

  getAsyncId() {
    return -1;
  }

  close() {
    return disk.promise('close', steps.close(this.fd));
  }

  closeSync() {
    disk.perform('close', steps.close(this.fd));
  }

  readStart() {
    guard.refuse("on Node 20, readableWebStream without { type: 'bytes' }");
  }
}

/** Its first read takes the listing; each read is a trip, as it is in Node. */
class DirHandle {
  /** @type {[(string | Buffer)[], number[]] | undefined} */
  #entries;
  #given = 0;

  /** @param {number} fd */
  constructor(fd) {
    this.close = inAllForms('closedir', () => ({ ...steps.close(fd), syscall: 'closedir' }));
    this.read = inAllForms('readdir', (encoding, count) =>
      onDescriptor('readdir', fd, { op: this.#entries ? Op.Sync : Op.Readdir }, ({ data }) => {
        const [names, types] = (this.#entries ??= entriesOf(data, encoding));
        const batch = [];
        for (; batch.length < 2 * count && this.#given < names.length; this.#given++) {
          batch.push(names[this.#given], types[this.#given]);
        }
        return batch.length > 0 ? batch : null;
      }),
    );
  }
}

/** @type {(step: Step, Handle: new (fd: number) => unknown) => Step} */
const asHandle = (step, Handle) => Object.assign(step, { finish: () => new Handle(Number(step.call.fd)) });

/** @type {(prefix: string | Buffer, encoding: unknown, request?: unknown) => Step} A promise gives a FileHandle. */
function createTemporaryFile(prefix, encoding, request) {
  const step = steps.mkstemp(prefix, encoding);
  const { finish } = step;
  if (request === kUsePromises) step.finish = (result) => [Object(finish(result))[0], new FileHandle(step.call.fd)];
  return step;
}

/** @type {(path: string | Buffer) => Step} */
const openDirectory = (path) => ({ ...asHandle(steps.open(path, O_DIRECTORY, 0), DirHandle), syscall: 'opendir' });

/** @type {(root: string | Buffer, encoding: any, withTypes: boolean, request?: any) => unknown} */
function readdirRecursive(root, encoding, withTypes, request) {
  const work = () => readTree(root, encoding, withTypes);
  if (request === undefined) return work();
  if (request !== kUsePromises) return disk.submitWork('readdir', root, work, completing(request));
  return new Promise((resolve, reject) => {
    disk.submitWork('readdir', root, work, (error, value) => (error === null ? resolve(value) : reject(error)));
  });
}

/**
 * @param {Record<string, unknown>} original
 * @param {Record<string, unknown>} simulated
 * @returns {any} With just the members of `original`.
 */
function standIn(original, simulated) {
  const members = Object.entries(original).map(([name, member]) => {
    if (Object.hasOwn(simulated, name)) return [name, simulated[name]];
    if (typeof member !== 'function' || isBlocked(member)) return [name, member];
    return [
      name,
      function () {
        guard.refuse(`fs.${name}`);
      },
    ];
  });
  return Object.fromEntries(members);
}

blockMissingMethods(FileHandle, real.FileHandle);
blockMissingMethods(FSReqCallback, real.FSReqCallback);

const singleCalls = Object.fromEntries(
  Object.entries(steps).map(([name, plan]) => [name, inAllForms(PUBLIC_NAMES.get(name) ?? name, plan)]),
);

module.exports = {
  fs: standIn(real, {
    ...singleCalls,
    ...wholeFileFunctions,
    ...treeFunctions,
    ...copyFunctions,
    writeBuffer: withContext(singleCalls.writeBuffer, steps.writeBuffer, 6),
    writeString: withContext(singleCalls.writeString, steps.writeString, 5),
    openFileHandle: inAllForms('open', (path, flags, mode) => asHandle(steps.open(path, flags, mode), FileHandle)),
    mkstemp: inAllForms('mkstemp', createTemporaryFile),
    readBuffers,
    readdirRecursive,
    FSReqCallback,
    FileHandle,
    // realpath looks here for the latest status, which must not be the driver's own.
    statValues: new Float64Array(real.statValues.length),
  }),
  fsDir: standIn(bindings.fsDir, {
    opendir: inAllForms('opendir', openDirectory),
    opendirSync: inAllForms('opendir', (path) => ({ ...openDirectory(path), path: undefined })),
  }),
};
