// Applies the manifest: whatever it refuses, or does not list, stops the run when it is called.
'use strict';

const configuration = require('./configuration.js');
const guard = require('./guard.js');
const loader = require('./node_compat_loader.js');
const { reportIncompatibility } = require('./incompatibility.js');
const { BINDINGS, MODULES, REFUSED_EXPORTS, indexEntry, splitNames } = require('./node_compat_manifest.js');
const { replace } = require('./patch.js');

/** @type {Record<string, string[] | undefined>} Every program depends on the areas of the other probes. */
const AREA_BINDINGS = { fs: ['fs', 'fs_dir'], http: ['http_parser', 'tcp_wrap', 'pipe_wrap'], random: ['crypto'] };

const moduleIndex = indexEntry(MODULES);
/** @type {WeakSet<Function>} */
const blockedFunctions = new WeakSet();

/** @type {(description: string) => () => never} */
const reportUnlisted = (description) => () => reportIncompatibility(`${description} is unknown to loopsim`);

/**
 * @param {object} owner
 * @returns {string[]} The keys of its functions. Getters are not called.
 */
const listFunctions = (owner) =>
  Object.getOwnPropertyNames(owner).filter(
    (key) => typeof Object.getOwnPropertyDescriptor(owner, key)?.value === 'function',
  );

/**
 * @param {any} owner
 * @param {string} key
 * @param {() => never} stop
 */
function blockFunction(owner, key, stop) {
  // `process` has copies of some functions of the bindings.
  const copy = Object.getOwnPropertyDescriptor(process, key)?.value;
  const owners = copy === owner[key] && owner !== process ? [owner, process] : [owner];
  const blocked = function () {
    stop();
  };
  blockedFunctions.add(blocked);
  for (const each of owners) replace(each, key, () => blocked);
}

/** @type {(binding: any, name: string) => void} */
function restrictBinding(binding, name) {
  const index = indexEntry(Object.hasOwn(BINDINGS, name) ? BINDINGS[name] : {});
  for (const key of Object.getOwnPropertyNames(binding)) {
    const api = index.get(key);
    if (api === null || typeof Object.getOwnPropertyDescriptor(binding, key)?.value !== 'function') continue;
    const stop = api === undefined ? reportUnlisted(`the native function ${name}.${key}`) : () => guard.refuse(api);
    blockFunction(binding, key, stop);
  }
}

/** @type {(exports: any, id: string) => void} */
function restrictModule(exports, id) {
  if (id.startsWith('internal/')) return;
  const policy = moduleIndex.get(id);
  if (policy === undefined && typeof exports === 'function') reportUnlisted(`the module ${id}`)();
  if (policy === null && !Object.hasOwn(REFUSED_EXPORTS, id)) return;
  const keys =
    policy === null ? splitNames(REFUSED_EXPORTS[id]).filter((key) => key in exports) : listFunctions(exports);
  for (const key of keys) {
    const api = `${id}.${key}`;
    blockFunction(exports, key, policy === undefined ? reportUnlisted(api) : () => guard.refuse(api));
  }
}

/**
 * A method that Node adds to a native class would otherwise be a TypeError in the program.
 * @param {Function} standIn
 * @param {Function} nativeClass
 */
function blockMissingMethods(standIn, nativeClass) {
  for (let link = nativeClass.prototype; link && link !== Object.prototype; link = Object.getPrototypeOf(link)) {
    for (const key of listFunctions(link).filter((name) => !(name in standIn.prototype))) {
      const value = reportUnlisted(`the native method ${nativeClass.name}.${key}`);
      Object.defineProperty(standIn.prototype, key, { value, writable: true, configurable: true });
    }
  }
}

/** Makes each area whose probe has failed unusable, as early as possible. */
function disableFailedAreas() {
  for (const [area, cause] of configuration.selfTestFailures) {
    const report = () => reportIncompatibility(`the self-test of ${area} failed (${cause})`);
    const bindingNames = AREA_BINDINGS[area] ?? report();
    // The loaders have the real fs binding already. The program's own instance of fs asks for the stand-in.
    if (area === 'fs') for (const name of bindingNames) loader.bindingOverrides.set(name, report);
    else loader.onBindingLoad((_binding, name) => bindingNames.includes(name) && report());
  }
}

/** The driver needs --expose-internals, but the program must not notice it. */
function hidePrivateModules() {
  const isPublic = (/** @type {unknown} */ id) => !String(id).startsWith('internal/');
  for (const name of ['canBeRequiredByUsers', 'canBeRequiredWithoutScheme']) {
    replace(loader.BuiltinModule, name, (original) => (id) => isPublic(id) && original(id));
  }
  const { Module } = loader.loadBuiltin('internal/modules/cjs/loader');
  Module.builtinModules = Object.freeze(Module.builtinModules.filter(isPublic));
}

function install() {
  hidePrivateModules();
  loader.onBindingLoad(restrictBinding);
  loader.onModuleLoad(restrictModule);
  if (!loader.BuiltinModule.map.get('process').loaded) loader.loadBuiltin('process');
  replace(process, 'binding', (original) => (name) => loader.bindingOverrides.get(String(name))?.() ?? original(name));
}

/** @param {Function} candidate */
const isBlocked = (candidate) => blockedFunctions.has(candidate);

module.exports = { install, blockMissingMethods, disableFailedAreas, isBlocked };
