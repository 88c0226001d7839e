// Unix sockets. A path names a file on the simulated disk, and that file's inode number is the socket's address.
'use strict';

const disk = require('./fs_disk.js');
const { Op } = require('./fs_wire.js');
const { Stream } = require('./net_stream.js');
const { bindings, isNodeAtLeast } = require('./node_compat.js');

const { SERVER, UV_READABLE, UV_WRITABLE } = bindings.pipe.constants;
const { UV_EACCES, UV_EINVAL, UV_ENOENT } = bindings.uv;

/** kPathPort in net_call.hpp. */
const PATH_PORT = -1;
/** The size of `sun_path`. */
const MAX_NAME_BYTES = 108;
/** From libuv 1.51, `readableAll` and `writableAll` replace the file's mode instead of adding to it. */
const KEEPS_PERMISSIONS = Number(process.versions.uv.split('.')[1]) < 51;

/**
 * @param {string} name A path, or a name in the abstract namespace.
 * @returns {Buffer | undefined} Undefined if libuv rejects `name`.
 */
function encodeName(name) {
  const bytes = Buffer.from(name);
  const isTooLong = bytes.length > MAX_NAME_BYTES && isNodeAtLeast(24, 0);
  return isTooLong || bytes.length === 0 || bytes.indexOf(0) > 0 ? undefined : bytes.subarray(0, MAX_NAME_BYTES);
}

/**
 * @param {Buffer} name
 * @param {number} op Creates or finds the file, unless `name` is abstract.
 * @returns {{errno: number, address: import('./net_stream.js').Address}}
 */
function resolveName(name, op) {
  if (name[0] === 0) return { errno: 0, address: { address: name.toString('latin1'), port: PATH_PORT } };
  const { error, value } = disk.callForSocket(name, { op, mode: disk.masked(0o777) });
  return { errno: error, address: { address: `${value}`, port: PATH_PORT } };
}

class Pipe extends Stream {
  /** @type {Buffer | undefined} As it was given: libuv resolves it again for each use. */
  #boundName;

  /** @param {number} [kind] */
  constructor(kind) {
    super(kind === SERVER ? 'PIPESERVERWRAP' : 'PIPEWRAP');
  }

  /** @param {string} given */
  bind(given) {
    const name = encodeName(given);
    if (name === undefined || this.#boundName !== undefined || this.isClosing) return UV_EINVAL;
    const { errno, address } = resolveName(name, Op.BindSocket);
    const error = -errno || this.bindTo(address).error;
    if (error === 0) this.#boundName = name;
    // libuv reports a missing directory as Windows does.
    return error === UV_ENOENT ? UV_EACCES : error;
  }

  listen() {
    return this.#boundName === undefined ? UV_EINVAL : this.startListening();
  }

  /** @param {number} flags */
  fchmod(flags) {
    if (this.#boundName === undefined || this.#boundName[0] === 0) return UV_ENOENT;
    let mode = (flags & UV_READABLE ? 0o444 : 0) | (flags & UV_WRITABLE ? 0o222 : 0);
    if (KEEPS_PERMISSIONS) mode |= Number(disk.callForSocket(this.#boundName, { op: Op.Stat }).status[1]) & 0o7777;
    return 0 - disk.callForSocket(this.#boundName, { op: Op.Chmod, mode }).error;
  }

  /** @type {(request: any, given: string) => number} */
  connect(request, given) {
    const name = encodeName(given);
    if (name === undefined) return UV_EINVAL;
    const { errno, address } = resolveName(name, Op.FindSocket);
    return errno === 0 ? this.connectTo(request, address, { address: '', port: 0 }) : this.failConnect(request, errno);
  }

  /** @param {() => void} [callback] */
  close(callback) {
    const name = this.#boundName;
    this.#boundName = undefined;
    if (name !== undefined && name[0] !== 0) disk.callForSocket(name, { op: Op.Unlink });
    return super.close(callback);
  }
}

module.exports = { Pipe };
