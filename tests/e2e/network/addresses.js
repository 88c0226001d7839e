// Binding of TCP ports and Unix socket paths. The cases run in sequence, and print no port numbers.
'use strict';

const fs = require('node:fs');
const net = require('node:net');
const { once } = require('node:events');

const HOST = '127.0.0.1';
/** Sockets and servers that the current case has opened. */
let opened = [];

async function listen(...args) {
  const server = net.createServer((peer) => {
    opened.push(peer.on('error', () => {}));
    peer.write(server.label ?? 'hello');
  });
  opened.push(server);
  await once(server.listen(...args), 'listening');
  return server;
}

async function connect(options) {
  const socket = net.connect(options);
  opened.push(socket);
  await once(socket, 'connect');
  return socket;
}

const close = (server) => once(server.close(), 'close');
const readFrom = async (options) => `${await once(await connect(options), 'data')}`;
const listenOnFreePort = async () => (await listen(0, HOST)).address().port;

async function findFreePort() {
  const server = await listen(0, HOST);
  const { port } = server.address();
  await close(server);
  return port;
}

const CASES = {
  async 'localPort of a server'() {
    const port = await listenOnFreePort();
    await connect({ host: HOST, port, localPort: port });
  },
  async 'localPort of a server on another address'() {
    const port = await listenOnFreePort();
    return (await connect({ host: HOST, port, localAddress: '127.0.0.2', localPort: port })).localAddress;
  },
  async 'localPort that connect assigned'() {
    const port = await listenOnFreePort();
    const { localPort } = await connect({ host: HOST, port });
    await connect({ host: HOST, port: await listenOnFreePort(), localPort });
  },
  async 'listen on a port that connect assigned'() {
    await listen((await connect({ host: HOST, port: await listenOnFreePort() })).localPort, HOST);
  },
  async 'listen on a localPort'() {
    const localPort = await findFreePort();
    await connect({ host: HOST, port: await listenOnFreePort(), localPort });
    await listen(localPort, HOST);
  },
  async 'one localPort for two destinations, then for the first again'() {
    const ports = [await listenOnFreePort(), await listenOnFreePort()];
    const localPort = await findFreePort();
    console.log(await Promise.all(ports.map((port) => readFrom({ host: HOST, port, localPort }))));
    await connect({ host: HOST, port: ports[0], localPort });
  },
  async 'the server sees the local address'() {
    const server = await listen(0, HOST);
    const options = { host: HOST, port: server.address().port, localAddress: '127.0.0.3' };
    const [[peer], client] = await Promise.all([once(server, 'connection'), connect(options)]);
    return [peer.remoteAddress, peer.remotePort === client.localPort];
  },
  async 'connect to the own localPort'() {
    const port = await findFreePort();
    const socket = await connect({ host: HOST, port, localPort: port });
    socket.write('echo');
    return `${await once(socket, 'data')}`;
  },
  async 'localAddress of the other family'() {
    await connect({ host: HOST, port: await listenOnFreePort(), localAddress: '::1' });
  },
  async 'listen again while a connection is open'() {
    const server = await listen(0, HOST);
    const { port } = server.address();
    await readFrom({ host: HOST, port });
    server.close();
    await listen(port, HOST);
  },

  async 'socket file'() {
    const server = await listen('s');
    const [entry] = fs.readdirSync('.', { withFileTypes: true });
    const { mode, size } = fs.statSync('s');
    await close(server);
    return [entry.isSocket(), mode.toString(8), size, fs.existsSync('s')];
  },
  'open a socket file': () => listen('s').then(() => fs.promises.readFile('s')),
  'copy a socket file': () => listen('s').then(() => fs.promises.copyFile('s', 't')),
  readableAll: () => listen({ path: 's', readableAll: true }).then(() => fs.statSync('s').mode.toString(8)),
  writableAll: () => listen({ path: 's', writableAll: true }).then(() => fs.statSync('s').mode.toString(8)),
  'listen twice': () => listen('s').then(() => listen('./s')),
  'listen in a missing directory': () => listen('missing/s'),
  'listen on a directory': () => listen('.'),
  'listen below a file': () => fs.promises.writeFile('f', '').then(() => listen('f/s')),
  'listen on a dangling link': () => fs.promises.symlink('missing', 's').then(() => listen('s')),
  'listen on a long path': () => listen('s'.repeat(120)).then(() => fs.readdirSync('.')[0].length),
  'connect to a long path': () => connect({ path: 's'.repeat(120) }),
  'connect to a missing path': () => connect({ path: 's' }),
  'connect to a directory': () => connect({ path: '.' }),
  'connect to a file': () => fs.promises.writeFile('s', '').then(() => connect({ path: 's' })),
  'connect below a file': () => fs.promises.writeFile('f', '').then(() => connect({ path: 'f/s' })),
  async 'a failed listen leaves the file'() {
    fs.writeFileSync('s', 'text');
    await listen('s').catch(() => {});
    return fs.readFileSync('s', 'utf8');
  },
  async 'connect through links and a rename'() {
    await listen('s');
    fs.linkSync('s', 'hard');
    fs.renameSync('s', 'renamed');
    fs.symlinkSync('renamed', 'symbolic');
    for (const path of ['hard', 'renamed', 'symbolic', 's']) console.log(await readFrom({ path }));
  },
  async 'connect to a stale file'() {
    const server = await listen('s');
    fs.renameSync('s', 'stale');
    await close(server);
    await connect({ path: 'stale' });
  },
  async 'a second server replaces the file, and the first unlinks it'() {
    const first = await listen('s');
    fs.unlinkSync('s');
    (await listen('s')).label = 'second';
    const answer = await readFrom({ path: 's' });
    await close(first);
    return [answer, fs.existsSync('s')];
  },
  async 'close after chdir'() {
    const server = await listen('s');
    fs.mkdirSync('d');
    process.chdir('d');
    await close(server);
    return fs.existsSync('../s');
  },
  async 'abstract name'() {
    const path = `\0${process.cwd().slice(-40)}`;
    const server = await listen(path);
    console.log(await readFrom({ path }), fs.readdirSync('.'), await listen(path).catch((error) => error.code));
    server.close();
    return connect({ path }).catch((error) => error.code);
  },
};

const BOUND_SOCKET_CASES = {
  async 'two bound sockets, of which one can listen'() {
    const first = new net.BoundSocket({ host: HOST });
    const { port } = first.address();
    console.log(first.fd() >= 0);
    const second = new net.BoundSocket({ host: HOST, port });
    console.log(await connect({ host: HOST, port }).catch((error) => error.code));
    await listen(first);
    console.log(await readFrom({ host: HOST, port }));
    await listen(second);
  },
  'bind the port of a server': async () => new net.BoundSocket({ port: await listenOnFreePort() }),
  async 'a bound path refuses until it listens'() {
    const bound = new net.BoundSocket({ path: 's' });
    console.log(await connect({ path: 's' }).catch((error) => error.code));
    await listen(bound);
    return readFrom({ path: 's' });
  },
};

(async () => {
  const top = process.cwd();
  for (const [index, [name, runCase]] of Object.entries({
    ...CASES,
    ...(net.BoundSocket && BOUND_SOCKET_CASES),
  }).entries()) {
    fs.mkdirSync(`${top}/${index}`);
    process.chdir(`${top}/${index}`);
    const result = await runCase().catch((error) => error.message.replace(/:\d+/g, ':PORT'));
    console.log(`${name}:`, result);
    for (const handle of opened) handle instanceof net.Server ? handle.close() : handle.destroy();
    opened = [];
  }
})();
