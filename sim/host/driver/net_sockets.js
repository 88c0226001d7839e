// TCP on loopback addresses. Node's native handles are never made, so no real socket is opened.
'use strict';

const { bindings, whenModuleLoaded } = require('./node_compat.js');
const { blockMissingMethods } = require('./node_compat_policy.js');
const { replace } = require('./patch.js');
const { NetOp, noteCaller } = require('./net_handles.js');
const { Pipe } = require('./net_pipes.js');
const { Stream } = require('./net_stream.js');

/** @typedef {import('./net_stream.js').Address} Address */

const tcp = bindings.tcp;
const pipes = bindings.pipe;
const { canonicalizeIP } = bindings.dns;
const { UV_EADDRINUSE, UV_EAFNOSUPPORT, UV_EBADF, UV_EINVAL, UV_ENOTCONN } = bindings.uv;

/** Node 20 has no UV_TCP_REUSEPORT. */
const { UV_TCP_IPV6ONLY, UV_TCP_REUSEPORT = 0 } = tcp.constants;
const MAPPED = '::ffff:';
/** A client that calls every address of a family reaches its loopback. */
const LOOPBACK_OF = new Map([
  ['0.0.0.0', '127.0.0.1'],
  ['::', '::1'],
]);

/** @param {string} address */
const isIPv6 = (address) => address.includes(':');
/** @param {string} address */
const isIPv4 = (address) => !isIPv6(address) && canonicalizeIP(address) !== undefined;
/** @param {string} address */
const isLocal = (address) => address === '::1' || address.startsWith('127.') || LOOPBACK_OF.has(address);
/** @param {string} address */
const plain = (address) => (canonicalizeIP(address) ?? address).replace(/^::ffff:(?=.*\.)/, '');

/** @type {(out: object, at: Address) => number} */
function describe(out, { address, port }) {
  Object.assign(out, { address, family: isIPv6(address) ? 'IPv6' : 'IPv4', port });
  return 0;
}

class TCP extends Stream {
  /** @type {Address | undefined} */
  #bound;
  #bindError = 0;
  #isIPv6 = false;
  #reusesPort = false;
  #typeOfService = 0;

  /** @param {number} [kind] */
  constructor(kind) {
    super(kind === tcp.constants.SERVER ? 'TCPSERVERWRAP' : 'TCPWRAP');
  }

  /** @type {(address: string, port?: number, flags?: number) => number} */
  bind(address, port = 0, flags = 0) {
    return isIPv4(address) ? this.#bind(address, port, flags) : UV_EINVAL;
  }

  /** @type {(address: string, port?: number, flags?: number) => number} */
  bind6(address, port = 0, flags = 0) {
    return isIPv6(address) && canonicalizeIP(address.split('%')[0]) ? this.#bind(address, port, flags) : UV_EINVAL;
  }

  /** @type {(given: string, port: number, flags: number) => number} As in libuv, the next call gives EADDRINUSE. */
  #bind(given, port, flags) {
    const address = plain(given);
    if (!isLocal(address)) this.refuse(`an address other than loopback (${given})`);
    this.#reusesPort = (flags & UV_TCP_REUSEPORT) !== 0;
    const takesBoth = address === '::' && !(flags & UV_TCP_IPV6ONLY);
    const { error, value } = this.bindTo({ address: takesBoth ? '' : address, port });
    if (error !== 0 && error !== UV_EADDRINUSE) return error;
    this.#bindError = this.#refuseSharing(error);
    this.#isIPv6 = isIPv6(given);
    if (error === 0) this.#bound = { address, port: value };
    return 0;
  }

  /** @param {number} error */
  #refuseSharing(error) {
    if (error === UV_EADDRINUSE && this.#reusesPort) this.refuse('sharing a port');
    return error;
  }

  listen() {
    if (this.#bound === undefined && this.#bindError === 0) this.bind('0.0.0.0');
    return this.#bindError || this.#refuseSharing(this.startListening());
  }

  /** @type {(request: any, host: string, port: number) => number} */
  connect(request, host, port) {
    const address = LOOPBACK_OF.get(plain(host)) ?? plain(host);
    if (!isLocal(address)) this.refuse(`a connection to another host (${host})`);
    if (this.#bindError !== 0) return this.failConnect(request, -this.#bindError);
    if (this.#bound !== undefined && this.#isIPv6 !== isIPv6(host)) return this.#isIPv6 ? UV_EINVAL : UV_EAFNOSUPPORT;
    const own = this.#bound?.address ?? (isIPv6(address) ? '::' : '0.0.0.0');
    return this.connectTo(
      request,
      { address, port },
      { address: LOOPBACK_OF.get(own) ?? own, port: this.#bound?.port ?? 0 },
    );
  }

  /** @param {Address} at */
  present(at) {
    return this.#bound?.address === '::' && !isIPv6(at.address) ? { ...at, address: MAPPED + at.address } : at;
  }

  /** @param {object} out */
  getsockname(out) {
    const own = this.addresses?.local ?? this.#bound;
    return this.#bindError || (own === undefined ? UV_EBADF : describe(out, own));
  }

  /** @param {object} out */
  getpeername(out) {
    return this.addresses === undefined ? UV_ENOTCONN : describe(out, this.addresses.remote);
  }

  /** @param {boolean} isEnabled */
  setNoDelay(isEnabled) {
    this.sendAtOnce(isEnabled);
    return 0;
  }

  /** A peer on loopback never goes silent, so probes would find nothing. */
  setKeepAlive() {
    return 0;
  }

  /** @param {number} type */
  setTypeOfService(type) {
    this.#typeOfService = type;
    return 0;
  }

  getTypeOfService() {
    return this.#typeOfService;
  }

  /** @param {() => void} callback */
  reset(callback) {
    return this.close(callback, NetOp.Reset);
  }
}
Object.assign(TCP.prototype, { connect6: TCP.prototype.connect });

/** @param {any} net */
function noteWhoListens(net) {
  replace(
    net.Server.prototype,
    'listen',
    (original) =>
      function (...args) {
        noteCaller();
        return original.apply(this, args);
      },
  );
}

function install() {
  blockMissingMethods(TCP, tcp.TCP);
  blockMissingMethods(Pipe, pipes.Pipe);
  tcp.TCP = TCP;
  pipes.Pipe = Pipe;
  whenModuleLoaded('net', noteWhoListens);
}

module.exports = { install };
