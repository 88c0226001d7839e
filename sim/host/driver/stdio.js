// The standard streams, as pipes. What goes to stdout is the run's output.
'use strict';

const configuration = require('./configuration.js');
const guard = require('./guard.js');
const link = require('./link.js');
const run = require('./run.js');
const { Cost, Tag } = require('./protocol.js');
const { locate } = require('./tracing.js');

const [STDIN, STDOUT, STDERR] = [0, 1, 2];
/** Of one run, in bytes or characters. */
const MAX_STDERR_LENGTH = 1 << 20;

/** @type {any[]} */
let streams = [];
let hasWritten = false;
let stderrLength = 0;

/** @param {string | Uint8Array} data */
function keepStderr(data) {
  const room = MAX_STDERR_LENGTH - stderrLength;
  if (room < 0) return;
  stderrLength += data.length;
  link.note(Tag.WriteStderr, data.length > room ? data.slice(0, room) : data);
  if (data.length > room) link.note(Tag.WriteStderr, '\n[loopsim keeps no more of standard error]\n');
}

/**
 * @param {number} fd 1 or 2.
 * @param {string | Uint8Array} data
 */
function write(fd, data) {
  link.tell(Tag.Work, hasWritten ? Cost.Print : Cost.FirstPrint);
  hasWritten = true;
  if (fd === STDERR) return keepStderr(data);
  // The output of a run that lists a file's tests is that list.
  if (configuration.test === '') return;
  locate('print');
  link.tell(Tag.Print, data);
  if (run.reportsAtOnce()) link.pause();
}

/** @type {any} */
let OutputStream;

function defineOutputStream() {
  return class Socket extends require('stream').Writable {
    /** @param {number} fd */
    constructor(fd) {
      super({ decodeStrings: false });
      this.fd = fd;
      this._isStdio = true;
    }

    /**
     * @param {string | Buffer} chunk
     * @param {BufferEncoding} encoding
     * @param {() => void} callback
     */
    _write(chunk, encoding, callback) {
      write(this.fd, typeof chunk === 'string' && encoding !== 'utf8' ? Buffer.from(chunk, encoding) : chunk);
      callback();
    }

    /**
     * Node's standard streams cannot be closed.
     * @param {Error | null} error
     * @param {(error: Error | null) => void} callback
     */
    _destroy(error, callback) {
      callback(error);
      /** @type {any} */ (this)._undestroy();
    }

    ref() {
      return this;
    }

    unref() {
      return this;
    }
  };
}

/** @param {number} fd */
function open(fd) {
  if (fd !== STDIN) return new (OutputStream ??= defineOutputStream())(fd);
  /** @type {any} */
  const stdin = new (require('stream').Readable)();
  const refuse = () => guard.refuse('reading process.stdin');
  for (const method of ['read', 'resume']) stdin[method] = refuse;
  return Object.assign(stdin, { fd, ref: () => stdin, unref: () => stdin });
}

function install() {
  Object.entries({ stdin: STDIN, stdout: STDOUT, stderr: STDERR }).forEach(([name, fd]) => {
    Object.defineProperty(process, name, { get: () => (streams[fd] ??= open(fd)) });
  });
  run.warmUpCleanups.push(() => {
    Reflect.set(console, '_stdout', undefined);
    streams = [];
    hasWritten = false;
  });
}

module.exports = { install, write };
