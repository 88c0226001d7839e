// A Unix socket: a missing path, an exchange, and a close
const net = require('net');
net.connect('none.sock').on('error', (error) => console.log(error.message));
const server = net.createServer((peer) => {
  console.log('connection', peer.remoteAddress, peer.address());
  peer.on('data', (data) => peer.end(String(data).toUpperCase()));
  peer.on('close', () => server.close(() => console.log('server closed')));
});
server.listen('app.sock', () => {
  console.log(server.address());
  const client = net.connect('./app.sock', () => client.write('hi'));
  for (const event of ['connect', 'data', 'end', 'close']) client.on(event, (what) => console.log(event, String(what)));
});
setImmediate(() => console.log('immediate'));
