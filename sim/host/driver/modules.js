// Loading the program. Resolution and the loaders are Node's own, and read the real disk.
'use strict';

const fs = require('fs');
const path = require('path');
const configuration = require('./configuration.js');
const guard = require('./guard.js');
const pool = require('./pool.js');
const run = require('./run.js');
const tracing = require('./tracing.js');
const {
  BuiltinModule,
  MODULE_IDS,
  bindings,
  entryPromiseSymbol,
  internals,
  readsModulesAsynchronously,
  whenModuleLoaded,
} = require('./node_compat.js');
const { replace } = require('./patch.js');

const { Module } = internals.cjsLoader;
const { getPromiseDetails, constants } = bindings.util;
const { readFileSync } = fs;

/** Node 20 reads a module in this many trips through the pool: open, fstat, read, close. */
const TRIPS_PER_IMPORT = 4;
const CACHE_DISABLED = 3;
const NEWER_NODE = 'name 22.18 or newer with --runtime';

let isModule = false;
let isLoadingEntry = false;

/**
 * Gives the program other exports for one of Node's modules. Node's library and the driver keep the real ones.
 * @param {string} id
 * @param {() => any} getExports Called at each use.
 */
function provide(id, getExports) {
  const real = BuiltinModule.map.get(id);
  const substitute = Object.create(real, {
    exports: { get: getExports },
    compileForInternalLoader: { value: () => real.compileForInternalLoader() },
    compileForPublicLoader: { value: getExports },
    exportKeys: { get: () => Object.keys(getExports()) },
    module: { value: undefined, writable: true },
  });
  BuiltinModule.map.set(id, substitute);
}

/** A byte-order mark would count as a column. */
function ignoreByteOrderMarks() {
  replace(
    Module.prototype,
    '_compile',
    (original) =>
      function (source, ...rest) {
        return original.call(this, source.replace(/^\uFEFF(?!#!)/, ''), ...rest);
      },
  );
}

/** @param {number} trips */
function passThroughPool(trips) {
  return new Promise((resolve) => {
    const next = () => (trips-- > 0 ? pool.submit('import', next) : resolve(undefined));
    next();
  });
}

/**
 * Node 20 reads modules asynchronously. The loop has already waited for the entry and what it imports.
 * @param {any} load The exports of the module that does it.
 */
function readModulesSynchronously(load) {
  if (!readsModulesAsynchronously()) return;
  replace(load, 'defaultLoad', (original) => async (url, context) => {
    if (!url.startsWith('file:') || context.format === 'commonjs') return original(url, context);
    if (!isLoadingEntry && run.moduleRunsInPoll) await passThroughPool(TRIPS_PER_IMPORT);
    return original(url, Object.assign({}, context, { source: readFileSync(new URL(url)) }));
  });
}

function watchModuleLoader() {
  whenModuleLoaded(MODULE_IDS.esmLoad, readModulesSynchronously);
  replace(
    bindings.moduleWrap.ModuleWrap.prototype,
    'evaluate',
    (original) =>
      function (...args) {
        if (isLoadingEntry && !this.url.startsWith('node:')) {
          isLoadingEntry = false;
          tracing.showAsMain();
        }
        return original.apply(this, args);
      },
  );
}

function entryIsModule() {
  if (/\.[cm][jt]s$/.test(configuration.program)) return /\.m[jt]s$/.test(configuration.program);
  const reader = internals.packageJsonReader;
  const type = reader['readPackageScope' in reader ? 'readPackageScope' : 'getNearestParentPackageJSON'](
    configuration.program,
  )?.data?.type;
  if (type === 'module' || type === 'commonjs') return type === 'module';
  if (!internals.options.getOptionValue('--experimental-detect-module')) return false;
  const source = readFileSync(configuration.program, 'utf8');
  if (configuration.program.endsWith('.ts'))
    return /^(import\s+(?!type\b)|export\s+(?!type\b|interface\b))/m.test(source);
  return (
    /\b(import|export|await)\b/.test(source) &&
    bindings.contextify.containsModuleSyntax(source, configuration.program, configuration.program)
  );
}

/** A runtime that evaluates the entry synchronously (26.14) can still start it in a microtask, as older ones do. */
function startEntryModule() {
  const loader = internals.esmLoader.getOrInitializeCascadedLoader();
  if (run.moduleBodyIsSynchronous || !('importForEntryPoint' in loader))
    return void Module.runMain(configuration.program);
  const { href } = require('url').pathToFileURL(configuration.program);
  internals.runMain.runEntryPointWithESMLoader(() =>
    loader.import(href, undefined, { __proto__: null }, undefined, true),
  );
}

/** @param {{drain: () => void, raise: (error: unknown, isFromPromise: boolean) => void}} lifecycle */
function runEntry({ drain, raise }) {
  process.argv = [process.execPath, configuration.program, ...configuration.args];
  process.execArgv = [];
  process.mainModule = undefined;
  if (/\.[cm]?ts$/.test(configuration.program) && !process.features.typescript) {
    guard.stop(
      `${path.basename(configuration.program)}: Node ${process.versions.node} does not run TypeScript; ${NEWER_NODE}`,
    );
  }
  Module._preloadModules(configuration.requires);
  if (!isModule) {
    Module._load(configuration.program, null, true);
    return;
  }
  isLoadingEntry = true;
  tracing.setInModuleMain(true);
  try {
    try {
      startEntryModule();
    } catch (error) {
      raise(error, false);
    }
    drain();
  } finally {
    tracing.setInModuleMain(false);
  }
}

/** Whether a top-level await is still waiting. Node 20 sees to that with an exit listener of its own. */
function entryIsUnsettled() {
  const promise = entryPromiseSymbol && Reflect.get(globalThis, entryPromiseSymbol);
  return !!promise && getPromiseDetails(promise)[0] === constants.kPending;
}

function install() {
  // With one of these, Node loads any entry file as an ES module.
  internals.options.getOptionValue('--import').push(...configuration.imports);
  isModule = configuration.imports.length > 0 || entryIsModule();
  // The driver's own entry is there.
  for (const filename of Object.keys(Module._cache)) delete Module._cache[filename];
  ignoreByteOrderMarks();
  watchModuleLoader();
  if ('getBuiltinModule' in process) {
    // Node's own would bypass `provide`.
    replace(process, 'getBuiltinModule', (original) => (id) => {
      const publicId = typeof id === 'string' && BuiltinModule.normalizeRequirableId(id);
      return publicId ? BuiltinModule.map.get(publicId).compileForPublicLoader() : original(id);
    });
  }
  whenModuleLoaded('module', () => {
    // Node's own would write to the real disk.
    if (Module.enableCompileCache) replace(Module, 'enableCompileCache', () => () => ({ status: CACHE_DISABLED }));
  });
}

module.exports = { install, provide, runEntry, entryIsUnsettled, isModule: () => isModule };
