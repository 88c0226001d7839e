// fetch is Node's own, in an instance whose clock and whose compilation of its parser are simulated.
'use strict';

const clock = require('./clock.js');
const pool = require('./pool.js');
const { BuiltinModule, MODULE_IDS, instantiate, loadBuiltin } = require('./node_compat.js');
const { replace } = require('./patch.js');

/** @type {any} */
const { WebAssembly } = globalThis;
const { compile } = WebAssembly;

/**
 * Before Node 24 the parser is compiled on another thread, and the first request waits for that. The work is
 * submitted as the first socket connects: nothing earlier can tell, and it spares the search many orders.
 */
function load() {
  /** @type {(() => void) | undefined} */
  let finishCompiling;
  const submit = () => {
    if (finishCompiling !== undefined) pool.submit('WebAssembly.compile', finishCompiling);
    finishCompiling = undefined;
  };
  /** @type {Record<string, object>} */
  const standIns = {
    'node:perf_hooks': { performance: { now: clock.quietMs } },
    'node:net': {
      __proto__: require('net'),
      /** @param {[any]} args */
      connect(...args) {
        const socket = require('net').connect(...args);
        // Early releases of Node 20 have only the later event.
        return finishCompiling ? socket.once('connectionAttempt', submit).once('connect', submit) : socket;
      },
    },
  };
  const programsCompile = WebAssembly.compile;
  WebAssembly.compile = (/** @type {Buffer} */ bytes) =>
    new Promise((resolve) => (finishCompiling = () => resolve(compile(bytes))));
  try {
    return instantiate(MODULE_IDS.undici, { require: (id) => standIns[id] ?? loadBuiltin(id) });
  } finally {
    WebAssembly.compile = programsCompile;
  }
}

function install() {
  /** @type {any} */
  let instance;
  BuiltinModule.map.get(MODULE_IDS.undici).compileForInternalLoader = () => (instance ??= load());
  replace(globalThis, 'fetch', (original) => (...args) => {
    require('./net_handles.js').noteCaller();
    return original(...args);
  });
}

module.exports = { install };
