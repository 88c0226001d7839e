// The parts of cp and cpSync that Node 22 and newer do in native code, made of single calls. Paths stay as they were
// given, because the checks and the messages depend on their spelling.
'use strict';

const { basename, dirname, resolve } = require('path');
const disk = require('./fs_disk.js');
const guard = require('./guard.js');
const { createLibcError, createThrownError } = require('./fs_errors.js');
const { checkedMode, steps } = require('./fs_steps.js');
const { MODE, call, isA, statusOf, tryCall } = require('./fs_trees.js');
const { bindings, isNodeAtLeast } = require('./node_compat.js');

/**
 * `onSpecialFile` is given only for the asynchronous job, which follows the rules of `fs.cp`.
 * @typedef {{force: boolean, dereference: boolean, errorOnExist: boolean, verbatim: boolean, keepTimes: boolean,
 *   onSpecialFile: ((status: Float64Array, dest: string) => never) | undefined}} Options
 */

/** Indexes into a status. */
const [DEVICE, INODE, ACCESSED, MODIFIED] = [0, 7, 10, 12];
const { S_IFDIR, S_IFIFO, S_IFLNK, S_IFREG, S_IFSOCK } = bindings.constants.fs;
const { EEXIST, EINVAL } = bindings.constants.os.errno;

/** Whether the walk dereferences links, and copies the modes and times of directories. */
const HAS_REVISED_WALK = 'CpDirJob' in bindings.fs;
/** Before, the check of the source followed a link exactly when `dereference` was false. */
const HAS_REVISED_CHECK = isNodeAtLeast(26, 14);

/** @type {(code: string, message: string) => Error} */
const createCopyError = (code, message) => createThrownError(message, { code });

/** @type {(path: string) => never} Node does not catch the exception of std::filesystem. */
const refuseAbort = (path) => guard.refuse(`a copy that aborts this version of Node (at ${path})`);

/** @type {(errno: number, path: string) => void} */
function throwIfFailed(errno, path) {
  if (errno !== 0) throw createLibcError(errno, 'cp', path);
}

/** @type {(path: string) => string} Empty for a single name. */
const getParent = (path) => path.slice(0, Math.max(path.lastIndexOf('/'), path.startsWith('/') ? 1 : 0));

/** @type {(directory: string, name: string) => string} */
const appendName = (directory, name) => (directory.endsWith('/') ? directory + name : `${directory}/${name}`);

/** @param {string} path */
const isDirectory = (path) => isA(statusOf(path, true), S_IFDIR);

/** @type {(first: string, second: string) => boolean} */
function isSameFile(first, second) {
  const [one, other] = [statusOf(first, true), statusOf(second, true)];
  return one !== undefined && other !== undefined && one[DEVICE] === other[DEVICE] && one[INODE] === other[INODE];
}

/** @type {(outer: string, inner: string) => boolean} Compares names, and does not resolve dots or links. */
function containsPath(outer, inner) {
  const [outerNames, innerNames] = [outer, inner].map((path) => `${disk.locate(path)}`.split('/').filter(Boolean));
  return outerNames.every((name, index) => name === innerNames[index]);
}

/** @type {(path: string) => string} Like realpath, but the end of `path` may be missing. */
function resolveExistingPrefix(path) {
  const [error, resolved] = disk.attempt('realpath', steps.realpath(path));
  return error === null ? resolved : resolve(resolveExistingPrefix(dirname(path)), basename(path));
}

/** @type {(source: string, dest: string, isSourceDirectory: boolean, dereference: boolean) => void} */
function checkExistingDestination(source, dest, isSourceDirectory, dereference) {
  const status = statusOf(dest, dereference);
  if (status === undefined) return;
  if (!HAS_REVISED_CHECK && !(statusOf(source, true) && statusOf(dest, true))) refuseAbort(dest);
  if (isSameFile(source, dest)) throw createCopyError('ERR_FS_CP_EINVAL', `src and dest cannot be the same ${dest}`);
  if (isSourceDirectory === isA(status, S_IFDIR)) return;
  throw isSourceDirectory
    ? createCopyError('ERR_FS_CP_DIR_TO_NON_DIR', `Cannot overwrite non-directory ${dest} with directory ${source}`)
    : createCopyError('ERR_FS_CP_NON_DIR_TO_DIR', `Cannot overwrite directory ${dest} with non-directory ${source}`);
}

/** @type {(source: string, dest: string, dereference: boolean, recursive: boolean) => void} */
function checkPaths(source, dest, dereference, recursive) {
  const step = steps[dereference === HAS_REVISED_CHECK ? 'stat' : 'lstat'](source);
  step.syscall = dereference ? 'stat' : 'lstat';
  const status = disk.perform('cp', step);
  const isSourceDirectory = isA(status, S_IFDIR) || (dereference && isA(status, S_IFLNK));
  checkExistingDestination(source, dest, isSourceDirectory, dereference);

  const prefix = appendName(source, '');
  const parent = getParent(dest);
  const checksParent = parent !== getParent(source) && !['', parent].includes(getParent(parent));
  if ((isSourceDirectory && dest.startsWith(prefix)) || (checksParent && isSameFile(source, parent))) {
    throw createCopyError('ERR_FS_CP_EINVAL', `Cannot copy ${prefix} to a subdirectory of self ${dest}`);
  }
  if (isSourceDirectory && !recursive) {
    throw createCopyError('ERR_FS_EISDIR', `Recursive option not enabled, cannot copy a directory: ${prefix}`);
  }
  if (isA(status, S_IFSOCK)) throw createCopyError('ERR_FS_CP_SOCKET', `Cannot copy a socket file: ${dest}`);
  if (isA(status, S_IFIFO)) throw createCopyError('ERR_FS_CP_FIFO_PIPE', `Cannot copy a FIFO pipe: ${dest}`);
  if (parent !== '') tryCall('mkdir', parent, 0o777, true);
}

/** @type {(source: string, dest: string) => void} */
function copyTimes(source, dest) {
  const status = call('stat', source);
  call('utimes', dest, ...[ACCESSED, MODIFIED].map((index) => status[index] + status[index + 1] / 1e9));
}

/** @type {(source: string, dest: string, mode: number, keepTimes: boolean) => void} */
function replaceFile(source, dest, mode, keepTimes) {
  checkedMode(mode);
  const errno = tryCall('unlink', dest);
  if (errno !== 0) throw createLibcError(errno, 'unlink', dest);
  throwIfFailed(tryCall('copyFile', source, dest), dest);
  if (keepTimes) copyTimes(source, dest);
}

/** @type {(source: string, dest: string, directory: string, options: Options) => void} Errors name `directory`. */
function copyFile(source, dest, directory, options) {
  const existing = statusOf(dest, true);
  if (existing !== undefined) {
    if (!isA(existing, S_IFREG)) throwIfFailed(EINVAL, directory);
    if (isSameFile(source, dest) || (!options.force && options.errorOnExist)) {
      const code = 'ERR_FS_CP_EEXIST';
      throw createCopyError(code, `[${code}]: Target already exists: cp returned EEXIST (${dest} already exists)`);
    }
  }
  const isSkipped = existing !== undefined && !options.force;
  if (!isSkipped) throwIfFailed(tryCall('copyFile', source, dest), directory);
  if (options.keepTimes && !(isSkipped && HAS_REVISED_CHECK)) copyTimes(source, dest);
}

/** @type {(target: string, dest: string, options: Options) => void} Makes room for a link to `target`. */
function removeExistingLink(target, dest, options) {
  const existing = statusOf(dest, true);
  if (existing === undefined) return;
  if (!isA(statusOf(dest, false), S_IFLNK)) {
    const isError = !options.dereference || (!options.force && options.errorOnExist);
    if (isA(existing, S_IFREG) && isError) throwIfFailed(EEXIST, dest);
    return;
  }
  const oldTarget = call('readlink', dest);
  if (!options.dereference && isDirectory(target) && containsPath(target, oldTarget)) {
    throw createCopyError('ERR_FS_CP_EINVAL', `Cannot copy ${target} to a subdirectory of self ${oldTarget}`);
  }
  if (isA(existing, S_IFDIR) && containsPath(oldTarget, target)) {
    throw createCopyError('ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY', `cannot overwrite ${oldTarget} with ${target}`);
  }
  tryCall('unlink', dest);
}

/** @type {(source: string, dest: string, directory: string, options: Options) => void} Errors name `directory`. */
function copyLink(source, dest, directory, options) {
  let target = call('readlink', source);
  if (!options.verbatim) {
    removeExistingLink(target, dest, options);
    if (!target.startsWith('/')) target = `${disk.locate(getParent(source))}/${target}`;
    target = options.onSpecialFile ? resolve(target) : resolveExistingPrefix(target);
  }
  throwIfFailed(tryCall('symlink', target, dest), directory);
}

/** @type {(source: string, dest: string, directory: string, options: Options) => void} `dest` is in `directory`. */
function copyEntry(source, dest, directory, options) {
  let status = call('lstat', source);
  if (isA(status, S_IFLNK)) {
    if (!options.dereference || !HAS_REVISED_WALK) return copyLink(source, dest, directory, options);
    status = call('stat', source);
    if (options.force && isA(status, S_IFREG) && statusOf(dest, true) !== undefined) {
      tryCall(isA(statusOf(dest, false), S_IFDIR) ? 'rmdir' : 'unlink', dest);
    }
  }
  if (isA(status, S_IFREG)) return copyFile(source, dest, directory, options);
  if (!isA(status, S_IFDIR)) return options.onSpecialFile?.(status, dest);
  if (!HAS_REVISED_WALK && statusOf(dest, false) !== undefined && !isDirectory(dest)) refuseAbort(dest);
  return copyDirectory(source, dest, options);
}

/** @type {(source: string, dest: string, options: Options) => void} */
function copyDirectory(source, dest, options) {
  const isNew = !isDirectory(dest);
  if (isNew) throwIfFailed(tryCall('mkdir', dest, 0o777, true), dest);
  for (const name of call('readdir', source))
    copyEntry(appendName(source, name), appendName(dest, name), dest, options);
  if (!HAS_REVISED_WALK) return;
  if (isNew) call('chmod', dest, call('stat', source)[MODE]);
  if (options.keepTimes) copyTimes(source, dest);
}

/** @type {(flags: boolean[], onSpecialFile?: Options['onSpecialFile']) => Options} */
function createOptions([force, dereference, errorOnExist, verbatim, keepTimes], onSpecialFile) {
  return { force, dereference, errorOnExist, verbatim, keepTimes, onSpecialFile };
}

class CpDirJob {
  /** @type {(error: Error | null, specialKind?: string, specialPath?: string) => void} */
  ondone = () => {};
  #source;
  #dest;
  #flags;

  /**
   * @param {string | Buffer} source
   * @param {string | Buffer} dest
   * @param {boolean[]} flags
   */
  constructor(source, dest, ...flags) {
    this.#source = `${source}`;
    this.#dest = `${dest}`;
    this.#flags = flags;
  }

  run() {
    /** @type {string[]} The kind and the path of the file that stopped the copy. Node makes the error from them. */
    let specialFile = [];
    const options = createOptions(this.#flags, (status, dest) => {
      specialFile = [isA(status, S_IFSOCK) ? 'socket' : isA(status, S_IFIFO) ? 'fifo' : 'unknown', dest];
      throw new Error(`${dest} is a special file`);
    });
    const copy = () => copyDirectory(this.#source, this.#dest, options);
    disk.submitWork('cp', this.#source, copy, (error) => this.ondone(error, specialFile[0], specialFile[1]));
  }
}

/** @type {Record<string, (source: string | Buffer, dest: string | Buffer, ...rest: any[]) => void>} */
const syncFunctions = {
  cpSyncCheckPaths: (source, dest, dereference, recursive) =>
    checkPaths(`${source}`, `${dest}`, dereference, recursive),
  cpSyncOverrideFile: (source, dest, mode, keepTimes) => replaceFile(`${source}`, `${dest}`, mode, keepTimes),
  cpSyncCopyDir: (source, dest, ...flags) => copyDirectory(`${source}`, `${dest}`, createOptions(flags)),
};

module.exports = { copyFunctions: { ...syncFunctions, CpDirJob } };
