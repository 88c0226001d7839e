// readFile, writeFile and appendFile, each as one request. Their inner trips stay in C++, out of the program's
// history, so that schedules which differ only in those trips merge. Anything unusual is left to Node's own
// functions, which go a call at a time and word their own complaints.
'use strict';

const { isArrayBufferView } = require('util').types;
const disk = require('./fs_disk.js');
const { MAX_DESCRIPTOR, bytesOf, onDescriptor } = require('./fs_steps.js');
const { Op } = require('./fs_wire.js');
const { bindings, internals } = require('./node_compat.js');

/** @typedef {import('./fs_disk.js').Step} Step */

const { getOptions, getValidatedPath, stringToFlags } = internals.fsUtils;
const { parseFileMode } = internals.validators;
const NEW_FILE_MODE = 0o666;
/** Node 26 makes each a single job itself, which `jobs` stand in for. */
const HAS_JOBS = 'ReadFileJob' in bindings.fs;

/** @type {(fd: number) => number} These calls do not validate `fd`, so a negative one gives EBADF like any other. */
const mapNegative = (fd) => (fd < 0 ? MAX_DESCRIPTOR : fd);

/** @type {Step['showsPath']} */
const isOpenError = ({ syscall }) => syscall === 'open';

/**
 * @param {import('./fs_disk.js').Path | number} file
 * @param {number} flags
 * @param {BufferEncoding | null} [encoding]
 * @returns {Step}
 */
function reading(file, flags, encoding) {
  /** @type {Step['finish']} */
  const finish = ({ data }) => (encoding ? data.toString(encoding) : data.length > 0 ? data : Buffer.alloc(0));
  if (typeof file === 'number')
    return onDescriptor('read', mapNegative(file), { op: Op.Read, length: 2 ** 53 }, finish);
  const call = { op: Op.ReadFile, path: disk.locate(file), flags, mode: disk.masked(NEW_FILE_MODE) };
  return disk.createStep(call, { path: file, showsPath: isOpenError, finish });
}

/**
 * @param {import('./fs_disk.js').Path | number} file
 * @param {number} flags
 * @param {number} mode
 * @param {Buffer} data
 * @returns {Step}
 */
function writing(file, flags, mode, data) {
  if (typeof file === 'number') return onDescriptor('write', mapNegative(file), { op: Op.Write, data });
  const call = { op: Op.WriteFile, path: disk.locate(file), flags, mode: disk.masked(mode), data };
  return disk.createStep(call, { path: file, showsPath: isOpenError });
}

/**
 * @param {unknown} path
 * @param {unknown} given The options.
 * @param {{flag: string}} defaults Node's own, because it matters which options can be inherited.
 * @returns {{file: string | Buffer, flags: number, mode: number, encoding: any} | undefined} Nothing if unusual.
 */
function ordinary(path, given, defaults) {
  try {
    const { signal, flush, buffer, encoding, flag, mode } = getOptions(given, defaults);
    if (signal !== undefined || (flush ?? false) !== false || buffer !== undefined || encoding === 'buffer')
      return undefined;
    const flags = stringToFlags(flag || defaults.flag);
    return { file: getValidatedPath(path), flags, mode: parseFileMode(mode, 'mode', NEW_FILE_MODE), encoding };
  } catch {
    return undefined;
  }
}

/** @type {(path: unknown, options: unknown) => Step | undefined} */
function plainRead(path, options) {
  const plain = ordinary(path, options, { flag: 'r' });
  return plain && reading(plain.file, plain.flags, plain.encoding);
}

/** @type {(path: unknown, data: unknown, options: unknown, defaultFlag: string) => Step | undefined} */
function plainWrite(path, data, options, defaultFlag) {
  const defaults = { encoding: 'utf8', mode: NEW_FILE_MODE, flag: defaultFlag, flush: false };
  const plain = ordinary(path, options, defaults);
  if (plain === undefined || (typeof data !== 'string' && !isArrayBufferView(data))) return undefined;
  const bytes = typeof data === 'string' ? Buffer.from(data, plain.encoding || 'utf8') : bytesOf(data);
  return writing(plain.file, plain.flags, plain.mode, bytes);
}

/** @type {(name: string, step: Step, callback: Function) => void} */
function withCallback(name, step, callback) {
  disk.state.callback = callback;
  disk.submit(name, step, (error, value) => (value === undefined ? callback(error) : callback(null, value)));
}

/** @type {(name: string, step: Step) => Promise<unknown>} */
async function withPromise(name, step) {
  step.call.promised = true;
  try {
    return await disk.promise(name, step);
  } catch (error) {
    // From here, the stack shows who is waiting.
    Error.captureStackTrace(Object(error));
    throw error;
  }
}

/** @param {any} fs Its appendFile and appendFileSync call its writeFile and writeFileSync. */
function catchInFs(fs) {
  const own = { readFile: fs.readFile, writeFile: fs.writeFile, read: fs.readFileSync, write: fs.writeFileSync };
  fs.readFileSync = function readFileSync(/** @type {unknown} */ path, /** @type {unknown} */ options) {
    const step = plainRead(path, options);
    return step ? disk.perform('readFile', step) : own.read(path, options);
  };
  fs.writeFileSync = /** @type {(...args: unknown[]) => void} */ (
    function writeFileSync(path, data, options) {
      const step = plainWrite(path, data, options, 'w');
      return step ? disk.perform('writeFile', step) : own.write(path, data, options);
    }
  );
  if (HAS_JOBS) return;
  fs.readFile = /** @type {(...args: unknown[]) => void} */ (
    function readFile(path, options, callback) {
      const done = callback || options;
      const step = plainRead(path, options);
      return step && typeof done === 'function'
        ? withCallback('readFile', step, done)
        : own.readFile(path, options, callback);
    }
  );
  fs.writeFile = /** @type {(...args: unknown[]) => void} */ (
    function writeFile(path, data, options, callback) {
      const done = callback || options;
      const step = plainWrite(path, data, options, 'w');
      if (step && typeof done === 'function') withCallback('writeFile', step, done);
      else own.writeFile(path, data, options, callback);
    }
  );
}

/** @param {Record<string, (...args: unknown[]) => Promise<unknown>>} promises */
function catchInPromises(promises) {
  if (HAS_JOBS) return;
  const own = { ...promises };
  promises.readFile = function readFile(path, options) {
    const step = plainRead(path, options);
    return step ? withPromise('readFile', step) : own.readFile(path, options);
  };
  promises.writeFile = function writeFile(path, data, options) {
    const step = plainWrite(path, data, options, 'w');
    return step ? withPromise('writeFile', step) : own.writeFile(path, data, options);
  };
  promises.appendFile = function appendFile(path, data, options) {
    const step = plainWrite(path, data, options, 'a');
    return step ? withPromise('appendFile', step) : own.appendFile(path, data, options);
  };
}

class ReadFileJob {
  /** @type {(error: Error | null, data?: Buffer, fd?: number) => void} */
  ondone = () => {};

  /**
   * @param {string | Buffer} path
   * @param {number} flags
   * @param {number} _largest
   * @param {boolean} [hasCallback]
   */
  constructor(path, flags, _largest, hasCallback) {
    this.step = reading(path, flags);
    // An error of a later trip comes from a call on the descriptor.
    this.step.showsPath = (result) => isOpenError(result) || result.value === 1;
    this.step.call.promised = !hasCallback;
  }

  run() {
    disk.submit('readFile', this.step, (error, data) => this.ondone(error, data, -1));
  }
}

class WriteFileJob {
  /** @type {(error: Error | null) => void} */
  ondone = () => {};

  /**
   * @param {string | Buffer} path
   * @param {number} flags
   * @param {number} mode
   * @param {ArrayBufferView} data
   */
  constructor(path, flags, mode, data) {
    this.step = writing(path, flags, mode, bytesOf(data));
  }

  run() {
    disk.submit('writeFile', this.step, (error) => this.ondone(error));
  }
}

/** @type {Record<string, ((...args: any[]) => unknown) | Function>} The binding's share. */
const wholeFileFunctions = {
  ReadFileJob,
  WriteFileJob,
  readFileUtf8: (/** @type {any} */ file, /** @type {number} */ flags) =>
    disk.perform('readFile', reading(file, flags, 'utf8')),
  writeFileUtf8: (
    /** @type {any} */ file,
    /** @type {string} */ text,
    /** @type {number} */ flags,
    /** @type {number} */ mode,
  ) => disk.perform('writeFile', writing(file, flags, mode, Buffer.from(text))),
};

module.exports = { catchInFs, catchInPromises, wholeFileFunctions };
