// Calls each fs function with each argument replaced by invalid values, some of which only the native binding rejects.
'use strict';

const fs = require('node:fs');
const { inspect, promisify } = require('node:util');
const show = require('./show.js');

const VALUES = [undefined, null, true, -1, 1.5, NaN, Infinity, 2 ** 53, 3n, 'text', Symbol('s'), {}, []];
/** It stands for a descriptor that is open for reading and writing. */
const FD = Symbol('fd');
const UNOPENED_DESCRIPTORS = [999, 2 ** 31 - 1, 2 ** 31];
const buffer = Buffer.alloc(4, 'b');

const CALLS = [
  ['close', FD],
  ['fstat', FD],
  ['fsync', FD],
  ['fdatasync', FD],
  ['ftruncate', FD, 2],
  ['fchmod', FD, 0o644],
  ['fchown', FD, -1, -1],
  ['futimes', FD, 1, 1],
  ['read', FD, buffer, 0, 2, 1],
  ['readv', FD, [buffer], 1],
  ['write', FD, buffer, 0, 2, 1],
  ['write', FD, 'ab', 1, 'utf8'],
  ['writev', FD, [buffer], 1],
  ['readFile', FD, 'utf8'],
  ['writeFile', FD, 'ab', 'utf8'],
  ['access', 'file', 0],
  ['copyFile', 'file', 'copy', 0],
  ['chmod', 'file', 0o644],
  ['truncate', 'file', 1],
  ['utimes', 'file', 1, 1],
  ['mkdir', 'directory', 0o755],
  ['readlink', 'file', 'utf8'],
  ['rename', 'file', 'copy'],
  ['symlink', 'file', 'link', 'file'],
  ['mkdtemp', 'missing/tmp-', 'utf8'],
];

async function callWith(name, args, isSync) {
  fs.writeFileSync('file', '0123456789');
  const fd = fs.openSync('file', 'r+');
  const actual = args.map((arg) => (arg === FD ? fd : arg));
  try {
    const value = isSync ? fs[`${name}Sync`](...actual) : await promisify(fs[name])(...actual);
    return [
      value?.isFile ? 'stats' : value,
      buffer.toString(),
      fs.existsSync('file') && fs.readFileSync('file', 'utf8'),
    ];
  } finally {
    buffer.fill('b');
    if (name !== 'close' || actual[0] !== fd) fs.closeSync(fd);
    for (const entry of ['file', 'copy', 'link', 'text', 'directory'])
      fs.rmSync(entry, { force: true, recursive: true });
  }
}

(async () => {
  for (const [name, ...args] of CALLS) {
    for (const index of args.keys()) {
      for (const value of args[index] === FD ? [...VALUES, ...UNOPENED_DESCRIPTORS] : VALUES) {
        // Node passes these on unchecked, and the result depends on the file system.
        if (/utimes/.test(name) && index > 0 && [-1, 2 ** 53].includes(value)) continue;
        if (name === 'mkdtemp' && index === 0 && value === 'text') continue;
        // With a callback, these throw from a tick.
        const isOnlySync = /File$/.test(name) && value === -1;
        for (const isSync of isOnlySync ? [true] : [true, false]) {
          const label = `${name}${isSync ? 'Sync' : ''} argument ${index} = ${inspect(value)}`;
          await show(label, () => callWith(name, args.with(index, value), isSync));
        }
      }
    }
  }
})();
