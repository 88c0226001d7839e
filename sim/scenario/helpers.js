// What translated scenarios call. Each paragraph defines one name, and a translation gets the paragraphs it needs.
// This must run on Node 10.
'use strict';

const fs = require('fs');

const net = require('net');

const crypto = require('crypto');

/** @typedef {(error?: NodeJS.ErrnoException | null, result?: Buffer | fs.Stats) => void} FileCallback */

/** Unlike a first console.log, this is too quick to decide a race. @param {string} line */
function print(line) {
  const bytes = Buffer.from(`${line}\n`);
  for (let done = 0; done < bytes.length;) done += fs.writeSync(1, bytes, done);
}

function now() {
  const [seconds, nanoseconds] = process.hrtime();
  return seconds * 1e3 + nanoseconds / 1e6;
}

/** @param {number} ms */
function busy(ms) {
  for (const end = now() + ms; now() < end;);
}

/** @param {number} low @param {number} high */
function between(low, high) {
  return low + Math.random() * (high - low);
}

/** @param {() => void} callback */
function microtask(callback) {
  if (typeof queueMicrotask === 'function') queueMicrotask(callback);
  else Promise.resolve().then(() => void callback());
}

/** @param {() => void} callback @param {number} ms @param {number} times */
function setIntervalTimes(callback, ms, times) {
  const timer = setInterval(() => {
    if (--times === 0) clearInterval(timer);
    callback();
  }, ms);
  return timer;
}

function withResolvers() {
  const resolvers = {};
  return Object.assign(new Promise((fulfil, fail) => Object.assign(resolvers, { fulfil, fail })), resolvers);
}

/** @param {{fail: (error: Error) => void} | undefined} promise @param {Error} error */
function rejectWith(promise, error) {
  if (promise) promise.fail(error);
  return Promise.resolve(promise);
}

/** @param {string} name */
function pathOf(name) {
  return `scenario-files/${name}`;
}

/** @param {[string, string | Buffer | null][]} files */
function prepareFiles(files) {
  if (!fs.existsSync(pathOf(''))) fs.mkdirSync(pathOf(''));
  for (const [name, data] of files) {
    if (data !== null) fs.writeFileSync(pathOf(name), data);
    else if (fs.existsSync(pathOf(name))) fs.unlinkSync(pathOf(name));
  }
}

/** @param {string} label @param {() => void} callback @returns {FileCallback} */
function printing(label, callback) {
  return (error, result) => {
    print(label + (error ? error.code : result instanceof fs.Stats ? result.size : result || 'done'));
    callback();
  };
}

/** @param {() => any} call @param {FileCallback} callback */
function attempt(call, callback) {
  let result;
  try {
    result = call();
  } catch (error) {
    return callback(/** @type {Error} */ (error));
  }
  return callback(null, result);
}

const pool = { canFill: false };

const hashesPerMs = Math.max(
  ...[1, 2, 3].map(() => {
    const start = now();
    crypto.pbkdf2Sync('', '', 2000, 8, 'sha1');
    return 2000 / Math.max(now() - start, 0.1);
  }),
);

/**
 * Hashes in the thread pool for at least that long. Short trips end on time even on a loaded machine; one long trip
 * keeps its thread, which matters if the pool can fill up.
 * @param {number} ms @param {() => void} callback
 */
function inPool(ms, callback, end = now() + ms) {
  const hashes = Math.min(Math.ceil(Math.min(ms * 1.05, pool.canFill ? Infinity : 1) * hashesPerMs) + 1, 2 ** 31 - 1);
  crypto.pbkdf2('', '', hashes, 8, 'sha1', () => (now() < end ? inPool(end - now(), callback, end) : callback()));
}

/** @param {string} path @param {number} ms @param {FileCallback} callback */
function slowStat(path, ms, callback) {
  inPool(ms, () => attempt(() => fs.statSync(path), callback));
}

const takesOneTrip = parseInt(process.versions.node) * 1000 + Number(process.versions.node.split('.')[1]) >= 26008;

/**
 * The same trips as readFile's, with a slow read.
 * @param {string} path @param {number} ms @param {FileCallback} callback
 */
function slowReadFile(path, ms, callback) {
  if (takesOneTrip) return inPool(fs.existsSync(path) ? ms : 0, () => attempt(() => fs.readFileSync(path), callback));
  fs.open(path, 'r', (error, fd) => {
    if (error) return callback(error);
    fs.fstat(fd, (_, { size }) =>
      inPool(ms, () => {
        const data = fs.readFileSync(fd).subarray(0, size || undefined);
        fs.close(fd, () => callback(null, data));
      }),
    );
  });
}

/**
 * The same trips as writeFile's, with a slow write.
 * @param {string} path @param {string} data @param {string} flag @param {number} ms @param {FileCallback} callback
 */
function slowWriteFile(path, data, flag, ms, callback) {
  if (takesOneTrip) return inPool(ms, () => attempt(() => fs.writeFileSync(path, data, { flag }), callback));
  fs.open(path, flag, (_, fd) =>
    inPool(ms, () => {
      fs.writeSync(fd, data);
      fs.close(fd, () => callback());
    }),
  );
}

/** Nothing listens there, which libuv reports in the pending phase. */
function failToConnect() {
  return net.connect(pathOf('missing/socket'));
}

/** @param {number} ms @param {() => void} callback */
function incoming(ms, callback) {
  const server = net.createServer((socket) => {
    socket.destroy();
    server.close();
    callback();
  });
  const dial = () => {
    const client = net.connect(portOf(server), '127.0.0.1', () => client.destroy()).on('error', () => {});
  };
  if (ms > 0) setTimeout(dial, Math.ceil(ms) + 1);
  server.listen(0, '127.0.0.1', ms > 0 ? () => {} : dial);
}

/** @param {net.Server} server */
function portOf(server) {
  return /** @type {net.AddressInfo} */ (server.address()).port;
}

/**
 * Ends the socket after its peer has. Left to Node, the moment would depend on the version.
 * @param {net.Socket} socket @param {Record<string, () => void>} listeners
 */
function watch(socket, listeners) {
  for (const event of Object.keys(listeners)) socket.on(event, listeners[event]);
  socket.on('error', () => {}).on('end', () => endSocket(socket, () => {}));
  return socket.setNoDelay(true).resume();
}

/**
 * @param {(server: net.Server & {port: number}) => void} callback @param {(socket: net.Socket) => void} accept
 * @param {Record<string, () => void>} listeners
 */
function listen(callback, accept, listeners) {
  const server = net.createServer({ allowHalfOpen: true }, (socket) => accept(watch(socket, listeners)));
  server.listen(0, '127.0.0.1', () => callback(Object.assign(server, { port: portOf(server) })));
}

/** @param {number} port @param {(socket: net.Socket) => void} callback @param {Record<string, () => void>} listeners */
function connect(port, callback, listeners) {
  const socket = watch(net.connect({ port, host: '127.0.0.1', allowHalfOpen: true }), listeners);
  socket.once('connect', () => callback(socket));
}

/** @param {net.Socket} socket @param {() => void} callback */
function writeSocket(socket, callback) {
  if (socket.writable && !socket.destroyed) socket.write('x', callback);
}

/** @param {net.Socket} socket @param {() => void} callback */
function endSocket(socket, callback) {
  if (socket.writable && !socket.destroyed) socket.once('finish', callback).end();
}

/** @param {net.Socket} socket @param {() => void} callback */
function closeSocket(socket, callback) {
  if (!socket.destroyed) socket.once('close', callback).destroy();
}

/** @param {net.Server} server @param {() => void} callback */
function closeServer(server, callback) {
  if (server.listening) server.close(callback);
}

module.exports = {
  ...{ busy, between, microtask, setIntervalTimes, withResolvers, rejectWith, prepareFiles, printing },
  ...{ slowStat, slowReadFile, slowWriteFile, failToConnect, incoming },
  ...{ listen, connect, writeSocket, closeSocket, closeServer },
};
