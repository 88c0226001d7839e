// Uses files and sockets while Object.prototype has one more property, for each name that loopsim's driver also uses.
'use strict';

const fs = require('node:fs');
const net = require('node:net');

const NAMES =
  `call callback code data dest errno error fd file finish flags follow gid isLookup length mode op other path
  position promised showsPath status syscall tolerated uid undo atime mtime address origin`.split(/\s+/);

const ACTIONS = [
  (done) => fs.writeFile('file', 'text', done),
  (done) => fs.readFile('file', 'utf8', done),
  (done) => fs.readFile('missing', done),
  (done) => fs.stat('file', (error, status) => done(error, status?.size)),
  (done) => fs.open('file', (error, fd) => (error ? done(error) : fs.close(fd, done))),
  (done) => fs.rename('file', 'renamed', done),
  (done) => fs.unlink('renamed', done),
  (done) => done(null, fs.existsSync('renamed')),
  (done) => fs.readdir('missing', done),
  (done) => {
    const server = net.createServer((peer) => peer.end('reply')).on('error', done);
    server.listen({ __proto__: null, path: 's' }, () => {
      const client = net.connect({ __proto__: null, path: 's', fd: undefined });
      client.on('data', (data) => server.close(() => done(null, `${data}`)));
    });
  },
];

const runAction = (action) =>
  new Promise((resolve) => action((error, value) => resolve(error ? error.message : value))).catch(
    (error) => error.code,
  );

(async () => {
  for (const name of NAMES) {
    const results = [];
    // A socket with an inherited `fd` would use that descriptor.
    const actions = name === 'fd' ? ACTIONS.slice(0, -1) : ACTIONS;
    Object.prototype[name] = 438;
    for (const action of actions) results.push(await runAction(action));
    delete Object.prototype[name];
    console.log(name, results.join('; '));
  }
})();
