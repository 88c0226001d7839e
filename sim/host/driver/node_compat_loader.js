// Hooks into the loader of Node's own modules and bindings.
'use strict';

const { reportIncompatibility } = require('./incompatibility.js');

/** @type {(id: string) => any} */
const requireExposed = require;
const { primordials, ...exposed } = requireExposed('internal/test/binding');
const BuiltinModule = requireExposed('internal/modules/helpers').loadBuiltinModule('fs', 'fs').constructor;
const REALM_ID = 'internal/bootstrap/realm';

/** The `internalBinding` that Node exposes withholds some bindings, which its own modules need. */
function getUnfilteredInternalBinding() {
  if (!('getBuiltinModule' in process)) return exposed.internalBinding;
  const { normalizeRequirableId } = BuiltinModule;
  BuiltinModule.normalizeRequirableId = () => REALM_ID;
  const realm = Object(process.getBuiltinModule(REALM_ID));
  BuiltinModule.normalizeRequirableId = normalizeRequirableId;
  return realm.internalBinding;
}

/** @type {(name: string) => any} */
const internalBinding = getUnfilteredInternalBinding();
const { compileFunction } = internalBinding('builtins');

/** The module loaders read the real disk, through the instance of `fs` that Node made. */
const REAL_DISK_MODULES = /^(internal\/(modules|source_map)\/|fs$|fs\/|internal\/fs\/(?!watchers|recursive_watch))/;
const BINDING_ENTRY_PREFIX = 'Internal Binding ';

/**
 * @typedef {(exports: any, id: string) => void} LoadListener
 * @typedef {{require: (id: string) => any, internalBinding: (name: string) => any, primordials: object}} Scope
 */

/** @type {LoadListener[]} */
const moduleListeners = [];
/** @type {LoadListener[]} */
const bindingListeners = [];
/** @type {string[]} */
const loadList = Reflect.get(process, 'moduleLoadList');

/** @type {Map<string, () => any>} What the library gets in place of a module. */
const moduleOverrides = new Map();
/** @type {Map<string, () => any>} What the library gets in place of a binding. */
const bindingOverrides = new Map();

/** @type {Scope} The free variables of each module that Node loads from now on, but for REAL_DISK_MODULES. */
const libraryScope = {
  require: (id) => moduleOverrides.get(id)?.() ?? loadBuiltin(id),
  internalBinding: (name) => bindingOverrides.get(name)?.() ?? internalBinding(name),
  primordials: Object.create(primordials),
};

/**
 * One of Node's own modules, public or internal, whatever the program is given in its place.
 * @param {string} id
 * @returns {any}
 */
function loadBuiltin(id) {
  if (id === REALM_ID) return { internalBinding, BuiltinModule, require: loadBuiltin };
  const module = BuiltinModule.map.get(id.replace(/^node:/, '')) ?? BuiltinModule.map.get(`internal/deps/${id}`);
  return module === undefined ? reportIncompatibility(`it has no module ${id}`) : module.compileForInternalLoader();
}

/**
 * Runs the body of one of Node's modules, which gives an instance with state of its own.
 * @param {string} id
 * @param {Partial<Scope> & {module?: {exports: any}}} [overrides]
 * @returns {any}
 */
function instantiate(id, overrides = {}) {
  const scope = { module: { exports: {} }, ...libraryScope, ...overrides };
  const body = compileFunction(id);
  body(scope.module.exports, scope.require, scope.module, process, scope.internalBinding, scope.primordials);
  return scope.module.exports;
}

function hookModuleLoads() {
  const { compileForInternalLoader } = BuiltinModule.prototype;
  if (compileForInternalLoader === undefined) reportIncompatibility('its built-in modules have another loader');
  BuiltinModule.prototype.compileForInternalLoader = function () {
    if (this.loaded || this.loading) return this.exports;
    if (REAL_DISK_MODULES.test(this.id)) {
      compileForInternalLoader.call(this);
    } else {
      this.loading = true;
      try {
        instantiate(this.id, { module: this });
        this.loaded = true;
      } finally {
        this.loading = false;
      }
    }
    for (let index = 0; index < moduleListeners.length; index++) moduleListeners[index](this.exports, this.id);
    return this.exports;
  };
}

/**
 * Node appends each binding to `loadList` before it hands the binding out. That is the only point that every load
 * passes, since the modules of the start-up snapshot hold `internalBinding` itself.
 */
function hookBindingLoads() {
  /** @type {ProxyHandler<any>} */
  const appendTrap = {
    set(_target, key, value) {
      Reflect.defineProperty(loadList, key, { value, writable: true, enumerable: true, configurable: true });
      if (!value.startsWith(BINDING_ENTRY_PREFIX)) return true;
      const name = value.slice(BINDING_ENTRY_PREFIX.length);
      for (let index = 0; index < bindingListeners.length; index++) {
        bindingListeners[index](internalBinding(name), name);
      }
      return true;
    },
  };
  Object.setPrototypeOf(loadList, new Proxy(Array.prototype, appendTrap));
  Object.defineProperty(process, 'moduleLoadList', { value: Array.from(loadList) });
  if (!getLoadedBindings().includes('builtins')) reportIncompatibility('it does not list the bindings that it loads');
}

const getLoadedBindings = () =>
  loadList.filter((entry) => entry.startsWith(BINDING_ENTRY_PREFIX)).map((it) => it.slice(BINDING_ENTRY_PREFIX.length));

/** @param {LoadListener} listener Called for each module that is loaded already, and later as each is loaded. */
function onModuleLoad(listener) {
  const loaded = [...BuiltinModule.map.values()].filter((module) => module.loaded);
  moduleListeners.push(listener);
  for (const module of loaded) listener(module.compileForInternalLoader(), module.id);
}

/** @param {LoadListener} listener The same for bindings. It is called before any module can read a new binding. */
function onBindingLoad(listener) {
  const loaded = getLoadedBindings();
  bindingListeners.push(listener);
  for (const name of loaded) listener(internalBinding(name), name);
}

hookModuleLoads();
hookBindingLoads();

module.exports = {
  BuiltinModule,
  bindingOverrides,
  instantiate,
  internalBinding,
  libraryScope,
  loadBuiltin,
  moduleOverrides,
  onBindingLoad,
  onModuleLoad,
  primordials,
};
