// The removal and listing of whole trees that newer versions of Node do in native code, made of single calls.
'use strict';

const disk = require('./fs_disk.js');
const { createLibcError, describeErrno } = require('./fs_errors.js');
const { encode, steps } = require('./fs_steps.js');
const { bindings, isNodeAtLeast } = require('./node_compat.js');

/** An index into a status, and types of entry, as the binding gives them. */
const MODE = 1;
const [DIRECTORY_ENTRY, LINK_ENTRY] = [2, 3];
const { S_IFDIR, S_IFMT } = bindings.constants.fs;
const { EACCES, ENOENT, ENOTDIR, ENOTEMPTY, EPERM } = bindings.constants.os.errno;

/** @type {(name: string, ...args: unknown[]) => any} */
const call = (name, ...args) => disk.perform(name, steps[name](...args));

/** @type {(path: string | Buffer, follow: boolean) => Float64Array | undefined} Nothing on any error. */
const statusOf = (path, follow) => disk.attempt('stat', steps[follow ? 'stat' : 'lstat'](path))[1];

/** @type {(status: Float64Array | undefined, type: number) => boolean} */
const isA = (status, type) => status !== undefined && (status[MODE] & S_IFMT) === type;

/** @type {(directory: string | Buffer, name: Buffer) => Buffer} */
const childOf = (directory, name) => Buffer.concat([Buffer.from(directory), Buffer.from('/'), name]);

/** @type {(name: string, ...args: unknown[]) => number} The positive errno value, or 0. */
const tryCall = (name, ...args) => Math.abs(Object(disk.attempt(name, steps[name](...args))[0] ?? { errno: 0 }).errno);

/** @type {(path: string | Buffer) => number} Stops at the first error, and returns its errno value. */
function removeTree(path) {
  if (!isA(statusOf(path, false), S_IFDIR)) return tryCall('unlink', path);
  const [readError, names] = disk.attempt('readdir', steps.readdir(path, 'buffer'));
  if (readError !== null) return -Object(readError).errno;
  for (const name of names) {
    const errno = removeTree(childOf(path, name));
    if (errno !== 0) return errno;
  }
  return tryCall('rmdir', path);
}

/** @type {(path: string | Buffer) => void} Node has already checked that a directory may be emptied. */
function rmSync(path) {
  if ([ENOENT, ENOTDIR].includes(tryCall('lstat', path))) return;
  const errno = removeTree(path);
  if (errno === 0 || errno === ENOENT) return;
  const [code, message] = describeErrno(errno);
  if (![EPERM, ENOTEMPTY, ENOTDIR, EACCES].includes(errno)) {
    throw createLibcError(bindings.uv.UV_UNKNOWN, 'rm', `${path}`, ['', `Unknown error: ${message}`]);
  }
  throw createLibcError(errno, 'rm', `${path}`, [code, isNodeAtLeast(26, 10) ? `${message}:` : `${message}: ${path}`]);
}

/**
 * Level by level, through links to directories.
 * @param {string | Buffer} root
 * @param {import('./fs_steps.js').Encoding} encoding
 * @param {boolean} withTypes
 */
function readTree(root, encoding, withTypes) {
  /** @type {[(string | Buffer)[], number[], number[]]} */
  const [names, types, counts] = [[], [], []];
  /** @type {Buffer[]} */
  const directories = [Buffer.alloc(0)];
  for (const directory of directories) {
    const isRoot = directory.length === 0;
    const [found, foundTypes] = call('readdir', isRoot ? root : childOf(root, directory), 'buffer', true);
    counts.push(found.length);
    for (const [index, name] of found.entries()) {
      const relative = isRoot ? name : childOf(directory, name);
      const type = foundTypes[index];
      names.push(encode(withTypes ? name : relative, encoding));
      types.push(type);
      const leadsOn = type === LINK_ENTRY && isA(statusOf(childOf(root, relative), true), S_IFDIR);
      if (type === DIRECTORY_ENTRY || leadsOn) directories.push(relative);
    }
  }
  return withTypes ? [names, types, counts, directories.map((path) => encode(path, encoding))] : names;
}

const treeFunctions = {
  rmSync,
  /** @param {string} path */
  existsSync: (path) => disk.attempt('exists', steps.access(path))[0] === null,
  /** @param {string} path */
  internalModuleStat(path) {
    const status = statusOf(path, true);
    return status === undefined ? -1 : Number(isA(status, S_IFDIR));
  },
};

module.exports = { MODE, call, isA, readTree, statusOf, treeFunctions, tryCall };
