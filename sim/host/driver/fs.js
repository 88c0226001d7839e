// The program's `fs`: another instance of Node's own modules, over bindings that lead to the simulated disk. The
// loaders and the driver keep the real ones.
'use strict';

const disk = require('./fs_disk.js');
const guard = require('./guard.js');
const modules = require('./modules.js');
const written = require('./fs_written.js');
const { Op } = require('./fs_wire.js');
const {
  MODULE_IDS,
  MODULE_PATTERNS,
  bindings,
  instantiate,
  internals,
  loadBuiltin,
  overrideBinding,
  overrideModule,
} = require('./node_compat.js');
const { isBlocked } = require('./node_compat_policy.js');
const { replace } = require('./patch.js');

/** What the loaders and the driver call on the real binding. The last three reach only descriptors that are open. */
const REAL_CALLS = new Set([
  ...['access', 'existsSync', 'stat', 'lstat', 'fstat', 'realpath', 'readlink', 'read', 'close'],
  ...['internalModuleStat', 'internalModuleReadJSON', 'legacyMainResolve', 'getFormatOfExtensionlessFile'],
  ...['accessSync', 'closeSync', 'statSync'],
  ...['writeBuffer', 'writeBuffers', 'writeString'],
]);
const REAL_OPENS = ['open', 'openSync', 'openFileHandle', 'readFileUtf8'];

const { O_CREAT, O_RDWR, O_TRUNC, O_WRONLY } = bindings.constants.fs;
const validators = internals.validators;

/** @type {Map<string, {exports: any}>} */
const instances = new Map();

/** @type {(id: string, replacements: object) => [string, unknown]} */
const amended = (id, replacements) => [
  id,
  Object.create(loadBuiltin(id), Object.getOwnPropertyDescriptors(replacements)),
];

const AMENDED = new Map([
  amended(MODULE_IDS.util, {
    /** @type {(target: object, id: string, keys: string[]) => void} Node's own would load the shared instance. */
    defineLazyProperties(target, id, keys) {
      for (const key of keys) {
        /** @param {unknown} value */
        const set = (value) => Object.defineProperty(target, key, { value, writable: true });
        Object.defineProperty(target, key, { enumerable: true, configurable: true, get: () => load(id)[key], set });
      }
    },
  }),
  amended(MODULE_IDS.validators, {
    /** @type {(value: unknown, name: string) => void} The binding never sees the program's callback; this does. */
    validateFunction(value, name) {
      validators.validateFunction(value, name);
      disk.state.callback = value;
    },
  }),
]);

/** @type {Record<string, ((exports: any) => void) | undefined>} */
const PATCHES = {
  fs(fs) {
    require('./fs_whole.js').catchInFs(fs);
    guard.refuseCalls(fs, 'fs', ['watch', 'watchFile', 'openAsBlob', 'openAsBlobSync']);
  },
  [MODULE_IDS.fsPromises]({ exports: promises }) {
    require('./fs_whole.js').catchInPromises(promises);
    guard.refuseCalls(promises, 'fs.promises', ['watch']);
  },
};

/** @type {(id: string) => any} */
function load(id) {
  if (id === 'fs/promises') return load(MODULE_IDS.fsPromises).exports;
  if (!MODULE_PATTERNS.fs.test(id)) return AMENDED.get(id) ?? loadBuiltin(id);
  let module = instances.get(id);
  if (module === undefined) {
    instances.set(id, (module = { exports: {} }));
    instantiate(id, { module, require: load });
    PATCHES[id]?.(module.exports);
  }
  return module.exports;
}

function installProcess() {
  const { state } = disk;
  replace(process, 'cwd', () => () => state.directory);
  replace(process, 'chdir', () => (directory) => {
    validators.validateString(directory, 'directory');
    // Only a directory has an entry called ".".
    const call = { op: Op.Realpath, path: disk.locate(directory && `${directory}/.`) };
    const step = disk.createStep(call, { syscall: 'chdir', path: state.directory, dest: directory });
    step.finish = ({ data }) => `${data}`;
    state.directory = disk.perform('chdir', step);
  });
  replace(process, 'umask', () => (mask) => {
    const before = state.umask;
    if (mask !== undefined) state.umask = validators.parseFileMode(mask, 'mask') & 0o777;
    return before;
  });
}

/** Modules of the start-up snapshot can still reach the real binding. They may read through it, but not write. */
function closeRealBinding() {
  const real = bindings.fs;
  const refuse = function () {
    guard.refuse('using the disk by other means than fs');
  };
  /** @type {(open: Function) => (...args: any[]) => unknown} */
  const restrictToReading =
    (open) =>
    (...args) =>
      args[1] & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC) ? refuse() : open(...args);
  for (const name of Object.keys(real).filter((key) => typeof real[key] === 'function' && !REAL_CALLS.has(key))) {
    if (isBlocked(real[name])) continue;
    replace(real, name, REAL_OPENS.includes(name) ? restrictToReading : () => refuse);
  }
}

/** Native code would read the real file. */
function installEnvFiles() {
  if (!('loadEnvFile' in process)) return;
  const { parseEnv } = require('util');
  const { env } = process;
  replace(process, 'loadEnvFile', () => (path) => {
    for (const [name, value] of Object.entries(parseEnv(load('fs').readFileSync(path ?? '.env', 'utf8')))) {
      if (env[name] === undefined) process.env[name] = value;
    }
  });
}

function install() {
  for (const id of ['fs', 'fs/promises']) modules.provide(id, () => load(id));
  for (const id of ['fs', 'fs/promises', MODULE_IDS.fsPromises]) overrideModule(id, () => load(id));
  overrideBinding('fs', () => require('./fs_binding.js').fs);
  overrideBinding('fsDir', () => require('./fs_binding.js').fsDir);
  installProcess();
  installEnvFiles();
  closeRealBinding();
  written.install();
}

module.exports = { install };
