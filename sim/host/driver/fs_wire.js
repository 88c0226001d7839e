// Calls on the simulated disk, and their results; file_wire.cpp is the other end.
'use strict';

const clock = require('./clock.js');
const { enumeration } = require('./protocol.js');

/** @typedef {string | Uint8Array} Path */

/**
 * A FileCall. Its times are in seconds.
 * @typedef {{op: number, path: Path, other: Path, data: Uint8Array, fd: number, flags: number, mode: number,
 *   promised: boolean, follow: boolean, position: number, length: number, uid: number, gid: number, atime: number,
 *   mtime: number}} Call
 * @typedef {{error: number, syscall: string, value: number, data: Buffer, status: (number | string)[]}} Result
 */

// prettier-ignore
const Op = enumeration(
  'ReadFile', 'WriteFile', 'Stat', 'Open', 'Close', 'Read', 'Write', 'Sync', 'Access', 'Truncate', 'Chmod', 'Chown',
  'Utimes', 'Mkdir', 'MakePath', 'Rmdir', 'Unlink', 'Rename', 'Link', 'Symlink', 'Readlink', 'Realpath', 'Readdir',
  'CopyFile', 'BindSocket', 'FindSocket',
);

const NO_DESCRIPTOR = -1;

/** @type {Call} */
// prettier-ignore
const DEFAULT_CALL = {
  op: Op.Stat, path: '', other: '', data: Buffer.alloc(0), fd: NO_DESCRIPTOR, flags: 0, mode: 0, promised: false,
  follow: true, position: -1, length: 0, uid: -1, gid: -1, atime: 0, mtime: 0,
};

/**
 * Every field is an own property, so that none is inherited from an Object.prototype that the program has extended.
 * @param {Partial<Call>} fields
 * @returns {Call}
 */
const createCall = (fields) => ({ ...DEFAULT_CALL, ...fields });

/**
 * @param {Call} call
 * @param {boolean} isInstant Whether it is spared the disk's latency.
 * @returns {import('./wire.js').Value[]}
 */
function valuesOf(call, isInstant) {
  return [
    call.op,
    call.path,
    call.flags,
    call.data,
    call.promised,
    call.follow,
    call.other,
    call.fd,
    call.mode & 0o7777,
    call.position,
    call.length,
    call.uid >>> 0,
    call.gid >>> 0,
    call.atime,
    call.mtime,
    clock.EPOCH_MS + Math.floor(clock.quietMs()),
    isInstant,
  ];
}

/** @type {(values: any[]) => Result} */
function resultOf(values) {
  return { error: values[0], syscall: values[1], value: values[2], data: values[3], status: values.slice(4) };
}

module.exports = { NO_DESCRIPTOR, Op, createCall, valuesOf, resultOf };
