// Destroying a socket ends its unfinished write before the close event
const net = require('net');
const server = net.createServer({ pauseOnConnect: true }, (peer) => {
  server.close();
  peer.unref();
});
server.listen(0, '127.0.0.1', () => {
  const client = net.connect(server.address().port, '127.0.0.1', () => {
    client.write(Buffer.alloc(12e6), (error) => console.log('write', error?.code));
    client.destroy();
    setImmediate(() => console.log('immediate'));
  });
  client.on('close', () => console.log('close'));
});
