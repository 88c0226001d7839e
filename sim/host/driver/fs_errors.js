// The errors that Node's native fs code makes.
'use strict';

const { uvErrmapGet } = require('./node_compat.js').internals.errors;

/**
 * It has no frames, like any error that arrives from the loop.
 * @param {string} message
 * @param {object} fields
 * @returns {NodeJS.ErrnoException}
 */
function bareError(message, fields) {
  const limit = Error.stackTraceLimit;
  Reflect.set(Error, 'stackTraceLimit', 0);
  const error = new Error(message);
  Reflect.set(Error, 'stackTraceLimit', limit);
  error.stack = `Error: ${message}`;
  return Object.assign(error, fields);
}

/**
 * @param {number} errno Positive.
 * @param {string} syscall
 * @param {string | Uint8Array} [path]
 * @param {string | Uint8Array} [dest]
 */
function systemError(errno, syscall, path, dest) {
  const [code, meaning] = uvErrmapGet(-errno) ?? ['UNKNOWN', 'unknown error'];
  /** @type {Record<string, unknown>} */
  const fields = { __proto__: null, errno: -errno, code, syscall };
  let message = `${code}: ${meaning}, ${syscall}`;
  if (path !== undefined) message += ` '${(fields.path = Buffer.from(path).toString())}'`;
  if (dest !== undefined) message += ` -> '${(fields.dest = Buffer.from(dest).toString())}'`;
  return bareError(message, fields);
}

/** The C library's messages, where they are not libuv's with a capital letter. */
const LIBC_MESSAGES = new Map([
  ['EBUSY', 'Device or resource busy'],
  ['EEXIST', 'File exists'],
  ['EISDIR', 'Is a directory'],
  ['ELOOP', 'Too many levels of symbolic links'],
  ['ENAMETOOLONG', 'File name too long'],
]);

/**
 * @param {number} errno Positive.
 * @returns {[string, string]} Its code, and the C library's message.
 */
function describeErrno(errno) {
  const [code, meaning] = uvErrmapGet(-errno);
  return [code, LIBC_MESSAGES.get(code) ?? meaning[0].toUpperCase() + meaning.slice(1)];
}

/** @type {(message: string, fields: object) => Error} For a synchronous call, so it has a stack. */
function createThrownError(message, fields) {
  const error = bareError(message, fields);
  Error.captureStackTrace(error, createThrownError);
  return error;
}

/**
 * The form of an error that comes from std::filesystem rather than from libuv. Its `errno` is positive.
 * @param {number} errno
 * @param {string} syscall
 * @param {string} path
 * @param {[string, string]} [description] The code and the message.
 */
function createLibcError(errno, syscall, path, [code, message] = describeErrno(errno)) {
  return createThrownError(`${code}, ${message} '${path}'`, { errno, code, path, syscall });
}

module.exports = { bareError, createLibcError, createThrownError, describeErrno, systemError };
