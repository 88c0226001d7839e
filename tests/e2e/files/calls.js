'use strict';
// Every call that takes a path, in the form that the first argument names.

const fs = require('node:fs');
const { pathToFileURL } = require('node:url');
const { promisify } = require('node:util');
const show = require('./show.js');

const forms = {
  sync: (name) => fs[`${name}Sync`],
  callback: (name) => promisify(fs[name]),
  promise: (name) => fs.promises[name],
};
const recursive = true;
const { COPYFILE_EXCL, O_DIRECTORY, O_NOFOLLOW, X_OK } = fs.constants;

const contents = [
  ['readFile', 'real.txt', 'utf8'],
  ['readFile', Buffer.from('real.txt')],
  ['readFile', pathToFileURL('real.txt'), { encoding: 'hex' }],
  ['readFile', 'missing'],
  ['readFile', 'folder'],
  ['readFile', 'folder', 'utf8'],
  ['readFile', 'real.txt/x', 'utf8'],
  ['readFile', ''],
  ['readFile', 'a\0b'],
  ['readFile', {}],
  ['readFile', 'real.txt', 'klingon'],
  ['readFile', 'real.txt', { flag: 'q' }],
  ['readFile', 'made', { flag: 'a+' }],
  ['readFile', 'real.txt', { signal: AbortSignal.abort() }],
  ['readFile', 'real.txt', { signal: new AbortController().signal }],
  ['readFile', '/dev/null'],
  ['writeFile', 'né €', 'héllo'],
  ['appendFile', 'né €', new Uint16Array([0xfeff, 0x100, 7]).subarray(1)],
  ['appendFile', 'né €', 'ff00', 'hex'],
  ['writeFile', 'né €', 'J', { flag: 'r+', flush: true }],
  ['readFile', 'né €'],
  ['writeFile', 'real.txt', 'x', { flag: 'wx' }],
  ['writeFile', 'real.txt', 'x', { flag: 'r' }],
  ['writeFile', 'folder', 'x'],
  ['writeFile', 'missing/x', 'x'],
  ['writeFile', 'number', 5],
  ['writeFile', 'private', '', { mode: 0o600, signal: new AbortController().signal }],
  ['writeFile', 'private', '', { mode: 'bad' }],
  ['stat', 'private'],
  ['writeFile', 'large', Buffer.alloc(1300_000, 'ab')],
  ['stat', 'large', { bigint: true }],
  ['appendFile', 'real.txt', ' and more'],
  ['truncate', 'real.txt', 6],
  ['readFile', 'real.txt', 'latin1'],
  ['truncate', 'missing'],
  ['open', 'real.txt', O_DIRECTORY],
];

const names = [
  ['mkdir', 'new'],
  ['mkdir', 'new'],
  ['mkdir', 'a/b/c'],
  ['mkdir', 'a/b/c/', { recursive, mode: 0o750 }],
  ['mkdir', './a/../é//x', { recursive }],
  ['mkdir', 'a/b', { recursive }],
  ['mkdir', 'real.txt', { recursive }],
  ['mkdir', 'real.txt/a/b', { recursive }],
  ['stat', 'a/b'],
  ['mkdtemp', 'new/tmp-'],
  ['mkdtemp', 'missing/tmp-'],
  ['symlink', 'real.txt', 'link'],
  ['symlink', 'real.txt', 'link'],
  ['symlink', 'loop', 'loop'],
  ['symlink', '../a', 'folder/up'],
  ['readlink', 'link'],
  ['readlink', 'link', 'buffer'],
  ['readlink', 'real.txt'],
  ['realpath', 'folder/up/b'],
  ['realpath', 'missing'],
  ['open', 'link', O_NOFOLLOW],
  ['lstat', 'link'],
  ['stat', 'loop'],
  ['stat', 'missing', { throwIfNoEntry: false }],
  ['stat', 'real.txt/x', { throwIfNoEntry: false }],
  ['lstat', 'real.txt/x', { throwIfNoEntry: false }],
  ['lstat', 'missing', { throwIfNoEntry: false }],
  ['link', 'real.txt', 'hard'],
  ['link', 'missing', 'other'],
  ['stat', 'link'],
  ['rename', 'hard', 'folder/hard'],
  ['rename', 'missing', 'x'],
  ['rename', 'new', 'folder'],
  ['rename', 'real.txt', 'folder'],
  ['unlink', 'folder'],
  ['unlink', 'missing'],
  ['rmdir', 'folder'],
  ['rmdir', 'real.txt'],
  ['rmdir', 'é/x'],
  ['readdir', '.'],
  ['readdir', 'folder', { withFileTypes: true }],
  ['readdir', 'folder', 'buffer'],
  ['readdir', 'folder', { recursive }],
  ['readdir', 'a', { recursive, withFileTypes: true }],
  ['readdir', 'missing', { recursive }],
  ['readdir', 'real.txt'],
  ['opendir', 'missing'],
  ['opendir', 'real.txt'],
];

const attributes = [
  ['access', 'real.txt'],
  ['access', 'real.txt', X_OK],
  ['access', 'real.txt', 8],
  ['access', 'real.txt', 'r'],
  ['access', 'missing'],
  ['chmod', 'link', 0o741],
  ['chmod', 'missing', 0o600],
  ['chown', 'real.txt', -1, process.getgid()],
  ['chown', 'missing', -1, -1],
  ['lchown', 'loop', -1, -1],
  ['utimes', 'missing', 1, 2],
  ['lutimes', 'loop', 1, 2],
  ['stat', 'real.txt'],
];

const trees = [
  ['copyFile', 'real.txt', 'copy'],
  ['copyFile', 'real.txt', 'copy', COPYFILE_EXCL],
  ['copyFile', 'real.txt', 'real.txt'],
  ['copyFile', 'real.txt', 'x', 9],
  ['copyFile', 'missing', 'x'],
  ['copyFile', 'folder', 'x'],
  ['stat', 'copy'],
  ['cp', 'missing', 'x'],
  ['cp', 'copy', 'copy'],
  ['cp', 'folder', 'x'],
  ['cp', 'folder', 'copy', { recursive }],
  ['cp', 'copy', 'folder'],
  ['cp', 'a', 'a/b/inside', { recursive }],
  ['cp', 'copy', 'p/q/r'],
  ['cp', 'private', 'p/q/r'],
  ['stat', 'p/q/r'],
  ['cp', 'folder', 'twin', { recursive }],
  ['readlink', 'twin/up'],
  ['unlink', 'twin/up'],
  ['cp', 'folder', 'twin', { recursive, verbatimSymlinks: true }],
  ['readlink', 'twin/up'],
  ['readdir', 'twin'],
  ['readFile', 'twin/inner.txt', 'utf8'],
  ['cp', 'p', 'p2', { recursive, preserveTimestamps: true }],
  ['cp', 'p', 'p2', { recursive, force: false, errorOnExist: true }],
  ['cp', 'p', 'p3', { recursive, filter: (source) => !source.endsWith('r') }],
  ['readdir', 'p3', { recursive }],
  ['rm', 'folder'],
  ['rm', 'missing'],
  ['rm', 'missing', { force: true }],
  ['rm', 'link'],
  ['rm', 'folder', { recursive }],
  ['readdir', '.'],
  ['readdir', 'a', { recursive }],
];

async function main() {
  const form = forms[process.argv[2]];
  for (const [name, ...args] of [...contents, ...names, ...attributes, ...trees]) {
    await show(`${name} ${args[0]}`, () => form(name)(...args));
  }
  await form('utimes')('copy', 1.5, new Date(86_400_250));
  await show('times', () => [fs.statSync('copy').atimeMs, fs.statSync('copy', { bigint: true }).mtimeNs]);
  await show('large', async () => Buffer.alloc(1300_000, 'ab').equals(await form('readFile')('large')));
}

main();
