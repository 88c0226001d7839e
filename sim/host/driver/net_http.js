// Node's own http runs on simulated sockets. This supplies what its native parser would take from a real socket and
// from the real clock.
'use strict';

const clock = require('./clock.js');
const lifecycle = require('./lifecycle.js');
const { bindings, internals } = require('./node_compat.js');
const { blockMissingMethods } = require('./node_compat_policy.js');
const { replace } = require('./patch.js');

const binding = bindings.httpParser;
const { HTTPParser } = binding;
const { clearAsyncIdStack } = internals.asyncHooks;

/**
 * @typedef {object} Parsing
 * @property {ConnectionsList} [list]
 * @property {InstanceType<typeof import('./net_stream.js').Stream>} [stream] The socket that it reads directly.
 * @property {Buffer} [chunk] What it is parsing of that.
 */

/** @type {WeakMap<object, Parsing>} */
const parsings = new WeakMap();
/** @param {object} parser */
const parsingOf = (parser) => parsings.get(parser) ?? {};

/** A server's parsers, and since when on the quiet clock each has been reading a request. */
class ConnectionsList {
  /** @type {Map<object, {since: number, hasHeaders: boolean, hasExpired: boolean} | undefined>} */
  requests = new Map();

  /** @param {object} parser */
  begin(parser) {
    this.requests.delete(parser);
    this.requests.set(parser, { since: clock.quietMs(), hasHeaders: false, hasExpired: false });
  }

  idle() {
    return [...this.requests.keys()].filter((parser) => this.requests.get(parser) === undefined);
  }

  all() {
    return [...new Set([...this.idle(), ...this.requests.keys()])];
  }

  /** @type {(headersMs: number, requestMs: number) => object[]} A limit of 0 is none. */
  expired(headersMs, requestMs) {
    const parsers = [];
    for (const [parser, request] of this.requests) {
      if (request === undefined || request.hasExpired) continue;
      const limit = Math.min((!request.hasHeaders && headersMs) || Infinity, requestMs || Infinity);
      request.hasExpired = clock.quietMs() - request.since > limit;
      if (request.hasExpired) parsers.push(parser);
    }
    return parsers;
  }
}

/** A parser that reads a socket directly is the outermost caller, so Node drains after each chunk of a body. */
function drainWithinParser() {
  try {
    lifecycle.drain();
  } catch (error) {
    // The native parser aborts if a tick's id is still on the stack when it leaves.
    clearAsyncIdStack();
    throw error;
  }
}

/**
 * @param {any} parser
 * @param {Parsing} parsing
 */
function followCallbacks(parser, parsing) {
  replace(parser, HTTPParser.kOnHeadersComplete, (original) => (...args) => {
    const request = parsing.list?.requests.get(parser);
    if (request !== undefined) request.hasHeaders = true;
    return original.apply(parser, args);
  });
  replace(parser, HTTPParser.kOnBody, (original) => (...args) => {
    original.apply(parser, args);
    if (parsing.chunk !== undefined) drainWithinParser();
  });
  replace(parser, HTTPParser.kOnMessageComplete, (original) => () => {
    parsing.list?.requests.set(parser, undefined);
    return original.call(parser);
  });
}

/** @type {(parser: any, chunk: Buffer) => void} */
function parse(parser, chunk) {
  const parsing = parsingOf(parser);
  parsing.chunk = chunk;
  try {
    const result = parser.execute(chunk);
    parser[HTTPParser.kOnExecute]?.(result);
  } finally {
    parsing.chunk = undefined;
  }
}

/** @type {Record<string, (original: Function) => (this: any, ...args: any[]) => any>} */
const PARSER_METHODS = {
  initialize: (original) =>
    function (...args) {
      const list = args.find((argument) => argument instanceof ConnectionsList);
      if (list === undefined) return original.apply(this, args);
      if (!parsings.has(this)) followCallbacks(this, parsings.set(this, {}).get(this) ?? {});
      parsingOf(this).list = list;
      this[HTTPParser.kOnMessageBegin] = () => list.begin(this);
      list.begin(this);
      return original.apply(
        this,
        args.map((argument) => (argument === list ? undefined : argument)),
      );
    },
  remove: () =>
    function () {
      const parsing = parsingOf(this);
      parsing.list?.requests.delete(this);
      parsing.list = undefined;
    },
  consume: () =>
    function (stream) {
      parsingOf(this).stream = stream;
      stream.consumer = (/** @type {Buffer} */ chunk) => parse(this, chunk);
    },
  unconsume: () =>
    function () {
      const parsing = parsingOf(this);
      if (parsing.stream !== undefined) parsing.stream.consumer = undefined;
      parsing.stream = undefined;
    },
  getCurrentBuffer: (original) =>
    function () {
      return parsingOf(this).chunk ?? original.call(this);
    },
};

function install() {
  blockMissingMethods(ConnectionsList, binding.ConnectionsList);
  binding.ConnectionsList = ConnectionsList;
  for (const [name, wrap] of Object.entries(PARSER_METHODS)) replace(HTTPParser.prototype, name, wrap);
}

module.exports = { install };
