// What crypto, zlib and WebAssembly do on other threads. The results are Node's own, computed on this one.
'use strict';

const guard = require('./guard.js');
const pool = require('./pool.js');
const random = require('./random.js');
const { bindings, whenBindingLoaded } = require('./node_compat.js');
const { isBlocked } = require('./node_compat_policy.js');
const { replace } = require('./patch.js');

const OPERATION_FAILED = 'The operation failed for an operation-specific reason';

class RandomBytesJob {
  /**
   * @param {number} _mode
   * @param {any} buffer
   * @param {number} offset
   * @param {number} size
   */
  constructor(_mode, buffer, offset, size) {
    this.bytes = new Uint8Array(buffer.buffer ?? buffer, (buffer.byteOffset ?? 0) + offset, size);
  }

  run() {
    random.fill(this.bytes);
    return [undefined, undefined];
  }
}

/**
 * The job runs when it is started, since the program may then change its buffers; only its result waits.
 * @param {string} name
 * @param {{run(): [unknown, unknown]}} job
 */
function withCallback(name, job) {
  return {
    /** @this {any} */
    run() {
      const result = job.run();
      pool.submit(name, () => this.ondone(...result));
    },
  };
}

/**
 * Node 26 gives Web Crypto's results through a promise that native code makes.
 * @param {string} name
 * @param {{run(): [unknown, unknown]}} job
 */
function withPromise(name, job) {
  return {
    run() {
      const [cause, result] = job.run();
      const failure = () => new DOMException(OPERATION_FAILED, { name: 'OperationError', cause });
      return new Promise((resolve, reject) => pool.submit(name, () => (cause ? reject(failure()) : resolve(result))));
    },
  };
}

function installCrypto() {
  const binding = bindings.crypto;
  const { kCryptoJobSync, kCryptoJobAsync } = binding;
  binding.RandomBytesJob = RandomBytesJob;
  // Node loads the certificates when they are first needed, if no thread has.
  if ('startLoadingCertificatesOffThread' in binding) binding.startLoadingCertificatesOffThread = () => {};
  // Later releases of Node 26 fill a buffer without a job.
  if ('randomFillSync' in binding) {
    binding.randomFillSync = (/** @type {[any, number, number]} */ ...args) =>
      void new RandomBytesJob(0, ...args).run();
  }
  for (const className of Object.keys(binding).filter((key) => key.endsWith('Job') && !isBlocked(binding[key]))) {
    const Job = binding[className];
    const name = className.slice(0, -'Job'.length).replace(/^[A-Z\d]+(?![a-z])|^./, (start) => start.toLowerCase());
    binding[className] = function (/** @type {number} */ mode, /** @type {any[]} */ ...args) {
      const isPromised = mode !== kCryptoJobSync && mode !== kCryptoJobAsync;
      if (isPromised && /Gen|KEMEnc/.test(className)) guard.refuse('making a key with crypto.subtle on this runtime');
      const job = new Job(kCryptoJobSync, ...args);
      if (mode === kCryptoJobSync) return job;
      return isPromised ? withPromise(name, job) : withCallback(name, job);
    };
  }
}

function installZlib() {
  const binding = bindings.zlib;
  const kCallback = Symbol('callback');
  for (const { prototype } of Object.values(binding).filter((value) => value?.prototype?.writeSync)) {
    replace(
      prototype,
      'init',
      (original) =>
        function (...args) {
          this[kCallback] = args.find((argument) => typeof argument === 'function');
          return original.apply(this, args);
        },
    );
    replace(
      prototype,
      'write',
      () =>
        function (...args) {
          this.isWriting = true;
          pool.submit('zlib', () => finishWrite(this, args, this[kCallback]));
        },
    );
    replace(
      prototype,
      'close',
      (original) =>
        function () {
          if (this.isWriting) this.isClosing = true;
          else original.call(this);
        },
    );
  }
}

/**
 * @param {any} handle
 * @param {unknown[]} args
 * @param {Function} callback
 */
function finishWrite(handle, args, callback) {
  const { onerror } = handle;
  /** @type {unknown[] | undefined} */
  let failure;
  handle.onerror = (/** @type {unknown[]} */ ...details) => (failure = details);
  handle.writeSync(...args);
  handle.onerror = onerror;
  handle.isWriting = false;
  if (failure === undefined) callback.call(handle);
  else onerror.apply(handle, failure);
  if (handle.isClosing) handle.close();
}

function installWebAssembly() {
  const { WebAssembly } = /** @type {any} */ (globalThis);
  if (WebAssembly === undefined) return;
  const { Module, Instance } = WebAssembly;
  replace(WebAssembly, 'compile', () => async (bytes) => new Module(bytes));
  replace(WebAssembly, 'instantiate', () => async (source, imports) => {
    if (source instanceof Module) return new Instance(source, imports);
    const module = new Module(source);
    return { module, instance: new Instance(module, imports) };
  });
}

function install() {
  whenBindingLoaded(['crypto'], installCrypto);
  whenBindingLoaded(['zlib'], installZlib);
  installWebAssembly();
}

module.exports = { install };
