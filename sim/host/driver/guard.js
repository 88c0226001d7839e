// Stops the run at an API that is not simulated. Running it for real would make the report untrue.
'use strict';

const path = require('path');
const configuration = require('./configuration.js');
const link = require('./link.js');
const { bindings } = require('./node_compat.js');
const { replace } = require('./patch.js');
const { placeOf, NOWHERE } = require('./places.js');
const { Tag } = require('./protocol.js');

const getActiveRequests = /** @type {() => object[]} */ (bindings.process._getActiveRequests);

/**
 * Ends the whole command with exit code 2, whatever the program catches.
 * @param {string} api Such as "child_process.spawn".
 * @param {import('./places.js').Place} [place]
 * @returns {never}
 */
function refuse(api, place = placeOf()) {
  const where = place === NOWHERE ? path.basename(configuration.program) : `${place.file}:${place.line}`;
  return stop(`${where}: ${api} is not simulated`);
}

/**
 * @param {string} message
 * @returns {never}
 */
function stop(message) {
  return link.end(Tag.Refuse, [message]);
}

/**
 * @param {any} owner
 * @param {string} prefix
 * @param {string[]} names Those that this Node lacks are skipped.
 */
function refuseCalls(owner, prefix, names) {
  for (const name of names.filter((key) => typeof owner[key] === 'function')) {
    const refusal = function () {
      refuse(`${prefix}.${name}`);
    };
    if (owner[name].prototype) refusal.prototype = owner[name].prototype;
    Object.defineProperty(owner, name, { value: refusal });
  }
}

/** The last defence: whatever got past the lists has left a request with the real loop, which never runs. */
const realRequest = () => getActiveRequests()[0];

function checkNothingRealIsPending() {
  const request = realRequest();
  if (request !== undefined) refuse(`an operation that Node runs as ${request.constructor.name}`);
}

function install() {
  refuseCalls(Atomics, 'Atomics', ['waitAsync']);
  replace(process, 'dlopen', () => (_module, file) => refuse(`the native addon ${path.basename(String(file))}`));

  // Signal 0 only asks whether a process exists. Lock files use it, and here there is no other process.
  const { UV_ESRCH } = bindings.uv;
  replace(process, '_kill', () => (pid, signal) => {
    if (signal !== 0) refuse('process.kill');
    return pid === process.pid || pid === process.ppid ? 0 : UV_ESRCH;
  });
}

module.exports = { install, refuse, stop, refuseCalls, realRequest, checkNothingRealIsPending };
