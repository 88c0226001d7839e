// What each function of Node's fs binding asks of the disk, and what it makes of the answer. The parameters are the
// binding's own.
'use strict';

const { bindings } = require('./node_compat.js');
const disk = require('./fs_disk.js');
const { Op } = require('./fs_wire.js');

/**
 * @typedef {import('./fs_disk.js').Step} Step
 * @typedef {import('./fs_disk.js').Path} Path
 * @typedef {Partial<import('./fs_wire.js').Call>} CallFields
 * @typedef {BufferEncoding | 'buffer' | null | undefined} Encoding
 * @typedef {number | bigint | null | undefined} Position
 */

const real = bindings.fs;
const { ENOENT, ENOTDIR } = bindings.constants.os.errno;
const { COPYFILE_EXCL, O_CREAT, O_EXCL, O_RDWR } = bindings.constants.fs;
const ALL_MODE_BITS = 7;
const MAX_DESCRIPTOR = 2 ** 31 - 1;
/** On Node 20, a spread that adds a property gives each object a shape of its own, which slows all that reads it. */
const { assign } = Object;

/** From a mode's top four bits to libuv's type of entry. */
const ENTRY_TYPES = Object.freeze(
  /** @type {Record<number, number>} */ ({ 8: 1, 4: 2, 10: 3, 1: 4, 12: 5, 2: 6, 6: 7 }),
);

/**
 * An empty ext4 file system of 1 TiB: type, block size, fragment size where Node reports it, three counts of blocks and
 * two of inodes.
 */
const FILE_SYSTEM_STATUS = [
  0xef53,
  ...Array(real.statFsValues.length - 6).fill(4096),
  ...Array(3).fill(2 ** 28),
  2 ** 26,
  2 ** 26,
];

/** The errors that stat takes for "no entry". The list grew in Node 22, so ask this one. */
const NO_ENTRY = (() => {
  try {
    real.stat(`${process.execPath}/child`, false, undefined, false);
    return [ENOENT, ENOTDIR];
  } catch {
    return [ENOENT];
  }
})();

/** @type {(view: ArrayBufferView) => Buffer} */
const bytesOf = (view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);

/** @type {(bytes: Buffer, encoding: Encoding) => string | Buffer} */
const encode = (bytes, encoding) => (encoding === 'buffer' ? Buffer.from(bytes) : bytes.toString(encoding || 'utf8'));

/** @type {(position: Position) => number} */
const offsetOf = (position) => (typeof position === 'bigint' || Number.isSafeInteger(position) ? Number(position) : -1);

const returnNothing = () => undefined;

/** @type {(syscall: string, path: Path, call: CallFields, finish?: Step['finish']) => Step} */
function onPath(syscall, path, call, finish = returnNothing) {
  const step = disk.createStep(call, { syscall, path, finish });
  step.call.path = disk.locate(path);
  return step;
}

/** @type {(syscall: string, path: Path, dest: Path, call: CallFields) => Step} */
function onPaths(syscall, path, dest, call) {
  const step = assign(onPath(syscall, path, call), { dest });
  step.call.other = disk.locate(dest);
  return step;
}

/** @type {(value: unknown, max: number) => boolean} */
const isIntegerUpTo = (value, max) => Number.isInteger(value) && Number(value) >= 0 && Number(value) <= max;

/** @type {(syscall: string, fd: number, call: CallFields, finish?: Step['finish']) => Step} */
function onDescriptor(syscall, fd, call, finish = returnNothing) {
  // The real binding throws the error.
  if (!isIntegerUpTo(fd, MAX_DESCRIPTOR)) real.fstat(fd, false, undefined, false);
  const step = disk.createStep(call, { syscall, finish });
  step.call.fd = fd;
  return step;
}

/** @type {(mode: any) => number} The modes of access and copyFile have the same range. */
function checkedMode(mode) {
  if (mode != null && !isIntegerUpTo(mode, ALL_MODE_BITS)) real.access(process.execPath, mode);
  return mode & ALL_MODE_BITS;
}

/** @type {(prefix: Path) => Buffer} */
const createUniquePath = (prefix) => Buffer.concat([Buffer.from(prefix), Buffer.from(disk.uniqueSuffix())]);

/** @param {import('./fs_wire.js').Result} result */
function asNumbers({ status }) {
  for (let index = 0; index < status.length; index++) status[index] = +status[index];
  return status;
}

/** @param {import('./fs_wire.js').Result} result */
function asBigInts({ status }) {
  const fields = new BigInt64Array(status.length);
  for (let index = 0; index < status.length; index++) fields[index] = BigInt(status[index]);
  return fields;
}

/** @type {(bigint: unknown) => Step['finish']} */
const statFields = (bigint) => (bigint ? asBigInts : asNumbers);

/** @type {(syscall: string, path: Path, bigint: unknown, tolerated: number[]) => Step} */
function statPath(syscall, path, bigint, tolerated) {
  const step = onPath(syscall, path, { op: Op.Stat, follow: syscall === 'stat' }, statFields(bigint));
  step.tolerated = tolerated;
  return step;
}

/** @type {(fd: number, targets: Buffer[], position: Position) => Step} */
function readInto(fd, targets, position) {
  const length = targets.reduce((sum, target) => sum + target.length, 0);
  return onDescriptor('read', fd, { op: Op.Read, length, position: offsetOf(position) }, ({ data }) =>
    targets.reduce((copied, target) => copied + data.copy(target, 0, copied), 0),
  );
}

/** @type {(fd: number, data: Buffer, position: Position) => Step} Unlike a read, it ignores a bigint `position`. */
function writeFrom(fd, data, position) {
  const call = { op: Op.Write, data, position: typeof position === 'bigint' ? -1 : offsetOf(position) };
  return onDescriptor('write', fd, call, () => data.length);
}

/**
 * @param {Buffer} listing As the disk gives it.
 * @param {Encoding} encoding
 * @returns {[(string | Buffer)[], number[]]} The names, and their types.
 */
function entriesOf(listing, encoding) {
  /** @type {[(string | Buffer)[], number[]]} */
  const [names, types] = [[], []];
  for (let start = 0, end; start < listing.length; start = end + 1) {
    end = listing.indexOf(0, start + 1);
    names.push(encode(listing.subarray(start + 1, end), encoding));
    types.push(ENTRY_TYPES[listing[start]] ?? 0);
  }
  return [names, types];
}

/** @type {Record<string, (...args: any[]) => Step>} */
const steps = {
  open(path, flags, mode) {
    const step = onPath('open', path, { op: Op.Open, flags, mode: disk.masked(mode) });
    const fd = (step.call.fd = disk.takeDescriptor());
    return assign(step, { finish: () => fd, undo: () => disk.freeDescriptor(fd) });
  },
  close: (fd) => onDescriptor('close', fd, { op: Op.Close }, () => disk.freeDescriptor(fd)),

  read: (fd, view, offset, length, position) =>
    readInto(fd, [bytesOf(view).subarray(offset, offset + length)], position),
  readBuffers: (fd, views, position) => readInto(fd, views.map(bytesOf), position),
  writeBuffer: (fd, view, offset, length, position) =>
    writeFrom(fd, bytesOf(view).subarray(offset ?? 0, length == null ? undefined : offset + length), position),
  writeBuffers: (fd, views, position) => writeFrom(fd, Buffer.concat(views.map(bytesOf)), position),
  writeString: (fd, text, position, encoding) =>
    writeFrom(fd, Buffer.from(text, Buffer.isEncoding(encoding) ? encoding : 'utf8'), position),
  ftruncate: (fd, length) => onDescriptor('ftruncate', fd, { op: Op.Truncate, length }),
  fsync: (fd) => onDescriptor('fsync', fd, { op: Op.Sync }),
  fdatasync: (fd) => onDescriptor('fdatasync', fd, { op: Op.Sync }),

  stat: (path, bigint, _request, throws) => statPath('stat', path, bigint, throws === false ? NO_ENTRY : []),
  lstat: (path, bigint, _request, throws) => statPath('lstat', path, bigint, throws === false ? [ENOENT] : []),
  fstat: (fd, bigint) => onDescriptor('fstat', fd, { op: Op.Stat }, statFields(bigint)),
  statfs: (path, bigint) =>
    onPath('statfs', path, { op: Op.Access }, () => (bigint ? FILE_SYSTEM_STATUS.map(BigInt) : FILE_SYSTEM_STATUS)),
  access: (path, mode) => onPath('access', path, { op: Op.Access, mode: checkedMode(mode) }),

  chmod: (path, mode) => onPath('chmod', path, { op: Op.Chmod, mode }),
  fchmod: (fd, mode) => onDescriptor('fchmod', fd, { op: Op.Chmod, mode }),
  chown: (path, uid, gid) => onPath('chown', path, { op: Op.Chown, uid, gid }),
  lchown: (path, uid, gid) => onPath('lchown', path, { op: Op.Chown, uid, gid, follow: false }),
  fchown: (fd, uid, gid) => onDescriptor('fchown', fd, { op: Op.Chown, uid, gid }),
  utimes: (path, atime, mtime) => onPath('utime', path, { op: Op.Utimes, atime, mtime }),
  lutimes: (path, atime, mtime) => onPath('lutime', path, { op: Op.Utimes, atime, mtime, follow: false }),
  futimes: (fd, atime, mtime) => onDescriptor('futime', fd, { op: Op.Utimes, atime, mtime }),

  mkdir(path, mode, recursive) {
    const step = onPath('mkdir', path, { op: recursive ? Op.MakePath : Op.Mkdir, mode: disk.masked(mode) });
    const given = Buffer.from(path);
    const added = Buffer.byteLength(step.call.path) - given.length;
    step.finish = ({ value }) => (value > 0 ? given.toString('utf8', 0, value - added) : undefined);
    return step;
  },
  mkdtemp(prefix, encoding) {
    const path = createUniquePath(prefix);
    return onPath('mkdtemp', path, { op: Op.Mkdir, mode: disk.masked(0o700) }, () => encode(path, encoding));
  },
  mkstemp(prefix, encoding) {
    const path = createUniquePath(prefix);
    const step = steps.open(path, O_RDWR | O_CREAT | O_EXCL, 0o600);
    return assign(step, { syscall: 'mkstemp', finish: () => [encode(path, encoding), step.call.fd] });
  },
  rmdir: (path) => onPath('rmdir', path, { op: Op.Rmdir }),
  unlink: (path) => onPath('unlink', path, { op: Op.Unlink }),
  rename: (path, dest) => onPaths('rename', path, dest, { op: Op.Rename }),
  link: (path, dest) => onPaths('link', path, dest, { op: Op.Link }),
  symlink: (target, path) =>
    assign(onPath('symlink', path, { op: Op.Symlink, other: Buffer.from(target) }), { path: target, dest: path }),
  copyFile(path, dest, mode) {
    const exclusive = checkedMode(mode) & COPYFILE_EXCL;
    return onPaths('copyfile', path, dest, { op: Op.CopyFile, flags: exclusive ? O_EXCL : 0 });
  },

  readlink: (path, encoding) => onPath('readlink', path, { op: Op.Readlink }, ({ data }) => encode(data, encoding)),
  realpath: (path, encoding) => onPath('realpath', path, { op: Op.Realpath }, ({ data }) => encode(data, encoding)),
  readdir: (path, encoding, withTypes) =>
    onPath('scandir', path, { op: Op.Readdir }, ({ data }) => {
      const entries = entriesOf(data, encoding);
      return withTypes ? entries : entries[0];
    }),
};

module.exports = { MAX_DESCRIPTOR, bytesOf, checkedMode, encode, entriesOf, onDescriptor, steps };
