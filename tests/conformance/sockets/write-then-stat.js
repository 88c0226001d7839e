// A job submitted after a write cannot overtake its data
const net = require('net');
const fs = require('fs');
const server = net.createServer((peer) => {
  server.close();
  peer.resume();
  setTimeout(() => setImmediate(() => setImmediate(() => {
    peer.end('x');
    fs.stat('.', () => console.log('stat'));
  })), 5);
});
server.listen(0, () => net.connect(server.address().port, '127.0.0.1').on('data', () => console.log('data')));
