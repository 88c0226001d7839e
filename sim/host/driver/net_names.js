// Name lookups. The simulated machine knows one name, and has no DNS server to ask.
'use strict';

const pool = require('./pool.js');
const { refuse } = require('./guard.js');
const { bindings } = require('./node_compat.js');
const { replace } = require('./patch.js');
const { callersPlace } = require('./net_handles.js');

/** @type {(request: any, name: string, family: number) => number} */
function lookUp(request, name, family) {
  if (name.toLowerCase() !== 'localhost') refuse(`looking up another host (${name})`, callersPlace());
  const complete = () => request.oncomplete(0, [family === 6 ? '::1' : '127.0.0.1']);
  pool.submit('lookup', complete, { isLookup: true, callback: request.callback });
  return 0;
}

function install() {
  const binding = bindings.dns;
  const resolver = binding.ChannelWrap.prototype;
  replace(binding, 'getaddrinfo', () => lookUp);
  for (const name of Object.getOwnPropertyNames(resolver).filter((key) => /^(query|getHostBy)/.test(key))) {
    replace(resolver, name, () => () => refuse('a DNS query (dns.resolve, dns.reverse)'));
  }
}

module.exports = { install };
