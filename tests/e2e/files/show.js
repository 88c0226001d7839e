'use strict';
// Prints results and errors without what depends on the folder, the clock or the kind of file system.

const fs = require('node:fs');
const { inspect } = require('node:util');

const start = process.cwd();

function plain(value) {
  if (Array.isArray(value)) return value.map(plain);
  if (value instanceof fs.Dirent) return `${value.parentPath} ${value.name} ${value.isFile()} ${value.isDirectory()}`;
  if (!value?.isDirectory) return value;
  const { mode, uid, gid, size, nlink } = value;
  return value.isDirectory() ? { mode, uid, gid } : { mode, uid, gid, size, nlink };
}

const tidy = (text) => text.replaceAll(start, '.').replace(/tmp-\w{6}/g, 'tmp-XXXXXX');

/** @type {(label: string, action: () => unknown) => Promise<void>} */
module.exports = async function show(label, action) {
  let text;
  try {
    text = inspect(plain(await action()), { breakLength: Infinity });
  } catch (error) {
    text = `${error.name} ${error.message} ${inspect({ ...error }, { breakLength: Infinity, sorted: true })}`;
  }
  console.log(tidy(`${label}: ${text}`));
};
