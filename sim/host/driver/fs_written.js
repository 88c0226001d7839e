// Node's module loaders read the real disk. Loading a file that this run has changed would give a wrong answer.
'use strict';

const { dirname, resolve } = require('path');
const { fileURLToPath, URL } = require('url');
const guard = require('./guard.js');
const { Op } = require('./fs_wire.js');
const { MODULE_IDS, bindings, internals, whenModuleLoaded } = require('./node_compat.js');
const { replace } = require('./patch.js');

const { O_RDWR, O_WRONLY } = bindings.constants.fs;
const CHANGES_PATH = [Op.WriteFile, Op.Unlink, Op.Rename, Op.Symlink];
const CHANGES_OTHER = [Op.Rename, Op.Link, Op.CopyFile];
const IS_PATH = /^(\.{0,2}\/|file:)/;

/** @type {Set<string>} */
const changed = new Set();

/** @param {import('./fs_wire.js').Call} call */
function note({ op, path, other, flags }) {
  const opensToWrite = op === Op.Open && (flags & (O_WRONLY | O_RDWR)) !== 0;
  if (opensToWrite || CHANGES_PATH.includes(op)) changed.add(resolve(String(path)));
  if (CHANGES_OTHER.includes(op)) changed.add(resolve(String(other)));
}

/** @param {string} file Absolute. */
function refuseIfChanged(file) {
  for (let path = file; path !== '/'; path = dirname(path)) {
    if (changed.has(path)) guard.refuse('loading a module from a file that the program has changed');
  }
}

/**
 * @template Found
 * @param {() => Found} find Resolves a module.
 * @param {(found: Found) => string | undefined} fileOf
 * @param {() => string} wanted The path that was asked for, or the name of a package.
 */
function checked(find, fileOf, wanted) {
  let found;
  try {
    found = find();
  } catch (error) {
    const stem = wanted();
    const isPath = stem.startsWith('/');
    if (isPath) refuseIfChanged(stem);
    for (const path of changed) {
      const matches = isPath
        ? path.startsWith(`${stem}.`) || path.startsWith(`${stem}/`)
        : path.includes(`/node_modules/${stem}`);
      if (matches) refuseIfChanged(path);
    }
    throw error;
  }
  const file = fileOf(found);
  if (file?.startsWith('/')) refuseIfChanged(file);
  return found;
}

function install() {
  const { Module } = internals.cjsLoader;
  replace(
    Module,
    '_resolveFilename',
    (original) =>
      (request, parent, ...rest) =>
        // A direct call leaves room for the program's frame in the stack trace of "Cannot find module".
        changed.size === 0
          ? original.call(Module, request, parent, ...rest)
          : checked(
              () => original.call(Module, request, parent, ...rest),
              (file) => (Module._cache[file] === undefined ? file : undefined),
              () => (IS_PATH.test(request) ? resolve(parent?.path ?? '.', request) : request),
            ),
  );
  whenModuleLoaded(MODULE_IDS.esmResolve, (resolver) =>
    replace(
      resolver,
      'defaultResolve',
      (original) => (specifier, context) =>
        changed.size === 0
          ? original(specifier, context)
          : checked(
              () => original(specifier, context),
              ({ url }) => (url.startsWith('file:') ? fileURLToPath(url) : undefined),
              () => (IS_PATH.test(specifier) ? decodeURI(new URL(specifier, context.parentURL).pathname) : specifier),
            ),
    ),
  );
}

module.exports = { install, note };
