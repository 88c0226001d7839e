// Sockets, name lookups, http, fetch and message ports. Each part is put in place when Node first needs it.
'use strict';

const clock = require('./clock.js');
const { MODULE_IDS, whenBindingLoaded, whenModuleLoaded } = require('./node_compat.js');
const { replace } = require('./patch.js');

/** @param {any} http Node caches the Date header, and a timer of its own would multiply the orders. */
function patchDateHeader(http) {
  const formatDate = () => new Date(clock.EPOCH_MS + clock.quietMs()).toUTCString();
  replace(http, 'utcDate', () => formatDate);
  if ('utcDateHeader' in http) replace(http, 'utcDateHeader', () => () => `Date: ${formatDate()}\r\n`);
}

function install() {
  whenBindingLoaded(['tcp', 'pipe'], () => require('./net_sockets.js').install());
  whenBindingLoaded(['dns'], () => require('./net_names.js').install());
  whenBindingLoaded(['httpParser'], () => require('./net_http.js').install());
  whenBindingLoaded(['messaging'], () => require('./net_ports.js').install());
  whenModuleLoaded(MODULE_IDS.http, patchDateHeader);
  require('./net_fetch.js').install();
}

/** @param {number[]} values A NetEvent's kind, handle, error and value. */
const runEvent = (values) => require('./net_handles.js').runEvent(values[0], values[1], values[2], values[3]);

module.exports = { install, runEvent };
