// AsyncLocalStorage follows a socket from where it was made
const net = require('net');
const storage = new (require('async_hooks').AsyncLocalStorage)();
const log = (what) => () => console.log(what, storage.getStore());
const server = net.createServer((peer) => {
  log('connection')();
  server.close();
  peer.on('data', log('peer data')).end('x');
});
storage.run('server', () => server.listen(0));
const client = storage.run('client', () => net.connect(server.address().port, 'localhost', log('connect')));
client.on('data', log('data')).on('close', log('close')).write('y');
