// The part of mocha's configuration that decides whether a test passes.
'use strict';

const fs = require('fs');
const path = require('path');
const configuration = require('./configuration.js');
const guard = require('./guard.js');
const { internals } = require('./node_compat.js');

const { Module } = internals.cjsLoader;
const { existsSync, readFileSync } = fs;

/** In mocha's order of preference. */
const FILES = ['cjs', 'js', 'yaml', 'yml', 'jsonc', 'json'].map((ending) => `.mocharc.${ending}`);

/**
 * YAML and JSON with comments are read by the mocha that the project has installed.
 * @param {string} file
 */
function readFile(file) {
  const load = Module.createRequire(file);
  try {
    return load('mocha/lib/cli/config').loadConfig(file);
  } catch (error) {
    if (/\.(c?js|json)$/.test(file)) return load(file);
    throw error;
  }
}

/**
 * Those of the nearest folder that has any, up to the package's own.
 * @param {string} folder
 * @returns {{folder: string, values: any}}
 */
function find(folder) {
  const file = FILES.map((name) => path.join(folder, name)).find((each) => existsSync(each));
  const manifest = path.join(folder, 'package.json');
  const isTop = existsSync(manifest);
  if (!file && !isTop) return folder === '/' ? { folder, values: {} } : find(path.dirname(folder));
  try {
    const inManifest = isTop ? JSON.parse(readFileSync(manifest, 'utf8').trim()).mocha : {};
    return { folder, values: { ...inManifest, ...(file && readFile(file)) } };
  } catch (error) {
    const cause = String(Object(error).message).split('\n')[0];
    return { folder, values: { unreadable: `cannot read ${file ?? manifest}: ${cause}` } };
  }
}

function readSettings() {
  const { folder, values } = find(path.dirname(configuration.program));
  const load = Module.createRequire(path.join(folder, 'package.json'));
  return {
    timeout: values.timeout === false ? 0 : values.timeout,
    retries: values.retries,
    /** What mocha loads before the tests. This is called within a run, which can be refused. */
    setupFiles() {
      if (values.unreadable) guard.stop(values.unreadable);
      if (values.delay) guard.refuse("mocha's delay option");
      if (![undefined, 'bdd', 'tdd'].includes(values.ui)) guard.refuse(`mocha's ${values.ui} interface`);
      return [values.require ?? [], values.file ?? []].flat().map((name) => {
        const local = path.resolve(folder, name);
        return load.resolve(existsSync(local) || existsSync(`${local}.js`) ? local : name);
      });
    },
  };
}

module.exports = { readSettings };
