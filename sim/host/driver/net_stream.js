// Stands in for libuv's stream handle under net.Socket and net.Server. The public members are those that Node's
// library uses; TCP and Pipe add addresses.
'use strict';

const { Buffer } = require('buffer');
const { refuse } = require('./guard.js');
const { bindings } = require('./node_compat.js');
const { ByteQueue } = require('./net_bytes.js');
const { NetEvent, NetHandle, NetOp, callersPlace, saveContext } = require('./net_handles.js');

const field = bindings.stream;
const shared = field.streamBaseState;
const { UV_EBADF, UV_EINVAL, UV_ENOTCONN, UV_EOF } = bindings.uv;

/**
 * @typedef {{address: string, port: number}} Address
 * @typedef {InstanceType<typeof ByteQueue>} Bytes
 * @typedef {{out: Bytes, in: Bytes, local: Address, remote: Address}} End One end of a connection.
 * @typedef {{request: any, context: import('async_hooks').AsyncResource}} Request
 */

/** @type {Map<number, End>} By the port that the loop gave it: each client whose server has not heard of it yet. */
const calling = new Map();

/** Sockets are numbered apart from files, and no call accepts their descriptors. */
const FIRST_DESCRIPTOR = 2 ** 20;

/** @type {Stream | undefined} The server whose connection is being made into a handle. */
let accepting;

/** @type {(request: any, type: string) => Request} */
const dispatch = (request, type) => ({ request, context: saveContext(type) });

/** @type {(sent: Request | undefined, ...args: unknown[]) => void} */
function complete(sent, ...args) {
  if (sent === undefined) return;
  sent.context.emitDestroy();
  if (sent.request.oncomplete) sent.context.runInAsyncScope(sent.request.oncomplete, sent.request, ...args);
}

class Stream {
  /** @type {InstanceType<typeof NetHandle>} */
  #handle;
  #type;
  #isOpen = false;
  #isReferenced = true;
  #isReading = false;
  #hasNoDelay = false;
  /** @type {End | undefined} */
  #end;
  /** @type {Request | undefined} */
  #connect;
  /** @type {Request | undefined} */
  #shutdown;
  /** @type {Request[]} */
  #writes = [];
  /** How many unread bytes the kernel held when a write last did not fit. */
  #kernelBytes = 0;
  /** @type {Uint8Array | undefined} */
  #readBuffer;
  /** @type {(() => void) | undefined} */
  #onClose;

  fd = -1;
  bytesRead = 0;
  bytesWritten = 0;
  /** @type {((bytes?: ArrayBufferLike) => unknown) | undefined} */
  onread;
  /** @type {((error: number, client: Stream) => void) | undefined} */
  onconnection;
  /** @type {((bytes: Buffer) => void) | undefined} Takes the data in place of `onread`, as http's parser does. */
  consumer;

  /** @param {string} type As async_hooks names it. */
  constructor(type) {
    const origin = accepting === undefined ? callersPlace() : accepting.#handle.origin;
    accepting = undefined;
    this.#type = type;
    this.#handle = new NetHandle(type, origin, (kind, error, value) => this.#onEvent(kind, error, value));
  }

  get isStreamBase() {
    return true;
  }

  get writeQueueSize() {
    return this.#writes.length === 0 ? 0 : Math.max((this.#end?.out.size ?? 0) - this.#kernelBytes, 0);
  }

  /** Undefined unless it is connected, or on its way to be. */
  get addresses() {
    return this.#end;
  }

  /** @type {(api: string) => never} */
  refuse(api) {
    return refuse(api, this.#handle.origin);
  }

  open() {
    this.refuse('a socket on a file descriptor');
  }

  get isClosing() {
    return this.#handle.isClosing;
  }

  /** @param {Address} at As NetOp::Bind takes it. */
  bindTo(at) {
    const result = this.#handle.ask(NetOp.Bind, at.port, at.address);
    this.#opened();
    return result;
  }

  /** The handle must be bound. */
  startListening() {
    this.#handle.locate('listen');
    return this.#handle.ask(NetOp.Listen).error;
  }

  /**
   * @param {any} request
   * @param {Address} remote As NetOp::Connect takes it.
   * @param {Address} local With port 0 for a free one.
   */
  connectTo(request, remote, local) {
    const { error, value: port } = this.#beginConnect(request, NetOp.Connect, remote.port, remote.address);
    if (error !== 0) return error;
    const out = new ByteQueue();
    const isOwnPeer = local.port === remote.port && local.address === remote.address;
    this.#end = { out, in: isOwnPeer ? out : new ByteQueue(), remote, local: { ...local, port: local.port || port } };
    calling.set(port, this.#end);
    return 0;
  }

  /**
   * Starts a connection attempt whose callback gets `errno`.
   * @param {any} request
   * @param {number} errno Positive.
   */
  failConnect(request, errno) {
    return this.#beginConnect(request, NetOp.FailConnect, errno, '').error;
  }

  /**
   * A client's address, or its own, as this server's connections give it.
   * @param {Address} address
   */
  present(address) {
    return address;
  }

  readStart() {
    if (this.#handle.isClosing) return UV_EINVAL;
    if (this.#end === undefined) return UV_ENOTCONN;
    this.#isReading = true;
    this.#handle.locate('read');
    this.#handle.tell(NetOp.StartReading, this.#readBuffer?.length);
    return 0;
  }

  readStop() {
    if (this.#isReading) this.#handle.tell(NetOp.StopReading);
    this.#isReading = false;
    return 0;
  }

  /** @param {Uint8Array} buffer */
  useUserBuffer(buffer) {
    const isResized = buffer.length !== this.#readBuffer?.length;
    this.#readBuffer = buffer;
    if (isResized && this.#isReading) this.readStart();
  }

  /** @type {(request: any, data: Uint8Array) => unknown} */
  writeBuffer(request, data) {
    return this.#write(request, Buffer.concat([data]));
  }

  /** @type {(request: any, parts: any[], allBuffers: boolean) => unknown} Otherwise each part has its encoding. */
  writev(request, parts, allBuffers) {
    const buffers = [];
    for (let index = 0; index < parts.length; index += allBuffers ? 1 : 2) {
      buffers.push(typeof parts[index] === 'string' ? Buffer.from(parts[index], parts[index + 1]) : parts[index]);
    }
    return this.#write(request, Buffer.concat(buffers));
  }

  static {
    const encodings = /** @type {const} */ ({ Ascii: 'ascii', Latin1: 'latin1', Utf8: 'utf8', Ucs2: 'ucs2' });
    for (const [name, encoding] of Object.entries(encodings)) {
      /** @type {(this: Stream, request: any, text: string) => unknown} */
      const write = function (request, text) {
        return this.#write(request, Buffer.from(text, encoding));
      };
      Reflect.set(this.prototype, `write${name}String`, write);
    }
  }

  /** @param {any} request */
  shutdown(request) {
    if (this.#end === undefined || this.#handle.isClosing) return UV_ENOTCONN;
    this.#handle.locate('end');
    const { error } = this.#handle.ask(NetOp.Shutdown);
    if (error === 0) this.#shutdown = dispatch(request, 'SHUTDOWNWRAP');
    return error;
  }

  /** @param {() => void} [callback] */
  close(callback, op = NetOp.Close) {
    if (this.#handle.isClosing) return 0;
    if (op === NetOp.Reset && this.#shutdown !== undefined) return UV_EINVAL;
    this.#onClose = callback;
    this.fd = -1;
    this.#handle.close(op, callback !== undefined);
    return 0;
  }

  /** @param {boolean} hasNoDelay */
  sendAtOnce(hasNoDelay) {
    if (this.#isOpen && hasNoDelay !== this.#hasNoDelay) this.#handle.tell(NetOp.SetNoDelay, +hasNoDelay);
    this.#hasNoDelay = hasNoDelay;
  }

  ref() {
    this.#reference(true);
  }

  unref() {
    this.#reference(false);
  }

  hasRef() {
    return this.#isReferenced && this.#handle.isKnown;
  }

  hasPendingRead() {
    return this.#end !== undefined && this.#handle.ask(NetOp.HasPendingRead).value === 1;
  }

  setBlocking() {
    return 0;
  }

  getAsyncId() {
    return this.#handle.context.asyncId();
  }

  getProviderType() {
    return bindings.asyncWrap.Providers[this.#type];
  }

  /** An agent calls this when it lends a socket to another request. */
  asyncReset() {
    this.#handle.context.emitDestroy();
    this.#handle.context = saveContext(this.#type);
  }

  /** @param {boolean} isReferenced */
  #reference(isReferenced) {
    if (this.#isOpen && isReferenced !== this.#isReferenced) this.#handle.tell(NetOp.Reference, +isReferenced);
    this.#isReferenced = isReferenced;
  }

  /** @type {(request: any, op: number, value: number, data: string) => {error: number, value: number}} */
  #beginConnect(request, op, value, data) {
    if (this.#handle.isClosing) return { error: UV_EINVAL, value: 0 };
    this.#handle.locate('connect');
    const result = this.#handle.ask(op, value, data);
    if (result.error === 0) this.#connect = dispatch(request, this.#type.replace('WRAP', 'CONNECTWRAP'));
    this.#opened();
    return result;
  }

  /** The loop hears of a handle only once it is bound or connects. */
  #opened() {
    if (this.#isOpen) return;
    this.#isOpen = true;
    this.fd = FIRST_DESCRIPTOR + this.#handle.id;
    if (!this.#isReferenced) this.#handle.tell(NetOp.Reference, 0);
    if (this.#hasNoDelay) this.#handle.tell(NetOp.SetNoDelay, 1);
  }

  /**
   * @param {object | null} given From Node 26 there is none, and a write that has to wait returns its own request.
   * @param {Buffer} bytes
   * @returns {number | object}
   */
  #write(given, bytes) {
    if (this.#end === undefined || this.#handle.isClosing) return UV_EBADF;
    this.#handle.locate('write');
    const { error, value: left } = this.#handle.ask(NetOp.Write, bytes.length);
    if (error === 0) this.#end.out.push(bytes);
    this.bytesWritten += bytes.length;
    shared[field.kBytesWritten] = bytes.length;
    if (given === null) shared[field.kLastWriteErr] = 0;
    else shared[field.kLastWriteWasAsync] = +(left > 0);
    if (left === 0) return error;
    const request = given ?? { writeStatus: null };
    if (this.#writes.push(dispatch(request, 'WRITEWRAP')) === 1) this.#kernelBytes = this.#end.out.size - left;
    return given === null ? request : 0;
  }

  /** @type {(kind: number, error: number, value: number) => void} */
  #onEvent(kind, error, value) {
    const { context } = this.#handle;
    switch (kind) {
      case NetEvent.Connection:
        return context.runInAsyncScope(this.onconnection ?? (() => {}), this, 0, this.#accept(value));
      case NetEvent.Connected:
        if (error !== 0) this.#end = undefined;
        return complete(this.#connect, error, this, this.#connect?.request, error === 0, error === 0);
      case NetEvent.Data:
        return context.runInAsyncScope(() => this.#read(value));
      case NetEvent.End:
        this.#isReading = false;
        return void context.runInAsyncScope(() => this.#report(error || UV_EOF));
      case NetEvent.Written:
        return complete(this.#writes.shift(), error);
      case NetEvent.ShutDown: {
        const shutdown = this.#shutdown;
        this.#shutdown = undefined;
        return complete(shutdown, error);
      }
      default:
        if (this.#onClose !== undefined) context.runInAsyncScope(this.#onClose, this);
    }
  }

  /** @param {number} clientPort */
  #accept(clientPort) {
    const client = /** @type {End} */ (calling.get(clientPort));
    calling.delete(clientPort);
    accepting = this;
    const stream = /** @type {Stream} */ (Reflect.construct(this.constructor, []));
    const [local, remote] = [this.present(client.remote), this.present(client.local)];
    stream.#end = { out: client.in, in: client.out, local, remote };
    stream.#handle.locate('accept');
    stream.#handle.tell(NetOp.Accept, this.#handle.id);
    stream.#opened();
    return stream;
  }

  /** @param {number} count */
  #read(count) {
    const queue = /** @type {End} */ (this.#end).in;
    this.bytesRead += count;
    if (this.consumer !== undefined) return this.consumer(queue.take(count));
    if (this.#readBuffer === undefined) return void this.#report(count, queue.take(count).buffer);
    queue.takeInto(this.#readBuffer, count);
    const next = this.#report(count);
    if (next instanceof Uint8Array) this.useUserBuffer(next);
  }

  /** @type {(countOrError: number, bytes?: ArrayBufferLike) => unknown} */
  #report(countOrError, bytes) {
    shared[field.kReadBytesOrError] = countOrError;
    shared[field.kArrayBufferOffset] = 0;
    return this.onread?.(bytes);
  }
}

module.exports = { Stream };
