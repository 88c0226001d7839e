// The private modules, bindings and symbols of Node's that the driver uses. No file but node_compat*.js names one.
// Reading or assigning a member that this Node lacks is reported; test for an optional one with `in`.
'use strict';

const loader = require('./node_compat_loader.js');
const { reportIncompatibility } = require('./incompatibility.js');

const { BuiltinModule, internalBinding, loadBuiltin } = loader;
const nodeMajor = parseInt(process.versions.node);

/** @type {(major: number, minor: number) => boolean} For native behaviour that cannot be detected. */
const isNodeAtLeast = (major, minor) =>
  nodeMajor > major || (nodeMajor === major && Number(process.versions.node.split('.')[1]) >= minor);

const MODULE_IDS = Object.freeze({
  asyncHooks: 'internal/async_hooks',
  cjsLoader: 'internal/modules/cjs/loader',
  errors: 'internal/errors',
  esmLoad: 'internal/modules/esm/load',
  esmLoader: 'internal/modules/esm/loader',
  esmResolve: 'internal/modules/esm/resolve',
  fsPromises: 'internal/fs/promises',
  fsUtils: 'internal/fs/utils',
  http: 'internal/http',
  linkedList: 'internal/linkedlist',
  mock: 'internal/test_runner/mock/mock',
  options: 'internal/options',
  packageJsonReader: 'internal/modules/package_json_reader',
  performanceUtils: 'internal/perf/utils',
  promiseHooks: 'internal/promise_hooks',
  runMain: 'internal/modules/run_main',
  signals: 'internal/process/signal',
  timers: 'internal/timers',
  undici: 'internal/deps/undici/undici',
  util: 'internal/util',
  validators: 'internal/validators',
});

const BINDING_NAMES = Object.freeze({
  asyncWrap: 'async_wrap',
  constants: 'constants',
  contextify: 'contextify',
  crypto: 'crypto',
  dns: 'cares_wrap',
  errors: 'errors',
  fs: 'fs',
  fsDir: 'fs_dir',
  httpParser: 'http_parser',
  messaging: 'messaging',
  moduleWrap: 'module_wrap',
  pipe: 'pipe_wrap',
  process: 'process_methods',
  sqlite: 'sqlite',
  stream: 'stream_wrap',
  symbols: 'symbols',
  tcp: 'tcp_wrap',
  timers: 'timers',
  util: 'util',
  uv: 'uv',
  webStorage: 'webstorage',
  zlib: 'zlib',
});

/** Sets of Node's modules, by id. */
const MODULE_PATTERNS = Object.freeze({
  /** Those that use the fs bindings, or each other. */
  fs: /^(fs$|internal\/fs\/(?!watchers|recursive_watch)|internal\/streams\/fast-utf8-stream)/,
});

/** Sets of Node's modules, by the file name of a stack frame. */
const FRAME_PATTERNS = Object.freeze({
  /** They read the clock because the program asked for the time. */
  clockReaders:
    /^node:(internal\/(perf\/(performance|usertiming|timerify)|console\/|util\/(debuglog|throttle))|perf_hooks)/,
  /** They queue ticks that the program did not ask for. */
  housekeeping: /^node:internal\/(console|process\/warning)/,
  loaders: /^node:(internal\/modules\/|diagnostics_channel)/,
  /** They are between the caller of a promise's method and a promise hook. */
  promisePlumbing: /^node:internal\/(promise_hooks|per_context\/primordials)/,
});

/**
 * @param {object} target
 * @param {string} description How messages name it.
 * @returns {any}
 */
function requireMembers(target, description) {
  /** @param {string | symbol} key */
  const checkMember = (key) => key in target || reportIncompatibility(`its ${description} has no ${String(key)}`);
  return new Proxy(target, {
    get: (_, key) => checkMember(key) && Reflect.get(target, key),
    set: (_, key, value) => checkMember(key) && Reflect.set(target, key, value),
  });
}

/**
 * @template {string} Key
 * @param {Record<Key, string>} names
 * @param {string} kind
 * @param {(name: string) => object} load
 * @returns {Record<Key, any>} Each is loaded when it is first read.
 */
function createNamespace(names, kind, load) {
  const namespace = /** @type {Record<Key, any>} */ ({});
  for (const [key, name] of /** @type {[string, string][]} */ (Object.entries(names))) {
    const get = () => {
      const value = requireMembers(load(name), `${kind} ${name}`);
      Object.defineProperty(namespace, key, { value });
      return value;
    };
    Object.defineProperty(namespace, key, { configurable: true, get });
  }
  return namespace;
}

const internals = createNamespace(MODULE_IDS, 'module', loadBuiltin);
const bindings = createNamespace(BINDING_NAMES, 'binding', internalBinding);

/** @typedef {Map<string, ((exports: any) => void)[]>} Patches */
/** @type {Patches} */
const modulePatches = new Map();
/** @type {Patches} */
const bindingPatches = new Map();
/** @type {Set<string>} */
const loadedBindings = new Set();

/** @type {(patches: Patches, name: string, patch: (exports: any) => void) => void} */
const addPatch = (patches, name, patch) => void patches.set(name, [...(patches.get(name) ?? []), patch]);

/**
 * Calls `patch` as soon as Node has loaded a module, which may be never. Loading them all would slow every start.
 * @param {string} id A public module's, or one of MODULE_IDS.
 * @param {(exports: any) => void} patch
 */
function whenModuleLoaded(id, patch) {
  /** @param {object} exports */
  const apply = (exports) => patch(requireMembers(exports, `module ${id}`));
  if (BuiltinModule.map.get(id)?.loaded) apply(loadBuiltin(id));
  else addPatch(modulePatches, id, apply);
}

/**
 * Calls `patch` once, as the first of these bindings is loaded, and so before a module can copy its members.
 * @param {(keyof typeof BINDING_NAMES)[]} keys
 * @param {() => void} patch
 */
function whenBindingLoaded(keys, patch) {
  let isPatched = false;
  const apply = () => {
    if (isPatched) return;
    isPatched = true;
    patch();
  };
  for (const key of keys) addPatch(bindingPatches, BINDING_NAMES[key], apply);
  if (keys.some((key) => loadedBindings.has(BINDING_NAMES[key]))) apply();
}

/**
 * Gives Node's library and `process.binding` a stand-in. The driver and the loaders keep the real binding.
 * @param {keyof typeof BINDING_NAMES} key
 * @param {() => object} getBinding
 */
function overrideBinding(key, getBinding) {
  loader.bindingOverrides.set(BINDING_NAMES[key], getBinding);
}

/** @param {Record<string, unknown>} values Replace the built-ins that Node's library saved at start-up. */
function overridePrimordials(values) {
  for (const [name, value] of Object.entries(values)) {
    if (!(name in loader.primordials)) reportIncompatibility(`it has no primordial ${name}`);
    Object.defineProperty(loader.libraryScope.primordials, name, { value });
  }
}

/** Node 20 keeps no such promise. */
const entryPromiseSymbol =
  nodeMajor > 20
    ? requireMembers(bindings.util.privateSymbols, 'list of symbols').entry_point_promise_private_symbol
    : undefined;

/** Patches wait for modules by id, so a renamed one would otherwise go unpatched. */
function checkModulesExist() {
  for (const id of Object.values(MODULE_IDS)) {
    if (!BuiltinModule.map.has(id)) reportIncompatibility(`it has no module ${id}`);
  }
}

checkModulesExist();
loader.onModuleLoad((exports, id) => modulePatches.get(id)?.forEach((patch) => patch(exports)));
loader.onBindingLoad((binding, name) => {
  loadedBindings.add(name);
  bindingPatches.get(name)?.forEach((patch) => patch(binding));
});

module.exports = {
  BINDING_NAMES,
  FRAME_PATTERNS,
  MODULE_IDS,
  MODULE_PATTERNS,
  BuiltinModule,
  bindings,
  entryPromiseSymbol,
  internals,
  isNodeAtLeast,
  loadBuiltin,
  nodeMajor,
  overrideBinding,
  overridePrimordials,
  whenBindingLoaded,
  whenModuleLoaded,
  /** Whether a small readFile or writeFile is one job for the pool. */
  hasWholeFileJobs: 'ReadFileJob' in bindings.fs,
  hasStartupSnapshot:
    !!Object(process.config.variables).node_use_node_snapshot && internals.options.getOptionValue('--node-snapshot'),
  instantiate: loader.instantiate,
  primordials: requireMembers(loader.primordials, 'list of primordials'),
  /** The members of `process` that are private. */
  privateProcess: requireMembers(process, 'process object'),
  /** Listing the sources is slow, so it is left out where the answer is known. */
  readsModulesAsynchronously: () =>
    nodeMajor < 25 && internalBinding('builtins').natives[MODULE_IDS.esmLoad].includes('readFileAsync'),
  /** @type {(id: string, getExports: () => object) => unknown} Like `overrideBinding`, for a module. */
  overrideModule: (id, getExports) => loader.moduleOverrides.set(id, getExports),
  /** Under these, Node's EventTarget has its dispatch method and the ports of the current message. */
  portSymbols: {
    dispatch: Symbol.for('nodejs.internal.kHybridDispatch'),
    receivingPorts: Symbol.for('nodejs.internal.kCurrentlyReceivingPorts'),
  },
};
