// An exception in a data listener skips that callback's drain
const net = require('net');
process.on('uncaughtException', (error) => console.log('caught', error.message));
const server = net.createServer((peer) => {
  server.close();
  peer.end('x');
});
server.listen(0, () => {
  const client = net.connect(server.address().port, '127.0.0.1');
  client.on('data', () => {
    process.nextTick(() => console.log('tick'));
    setImmediate(() => console.log('immediate'));
    throw new Error('in data');
  });
  client.on('close', () => console.log('close'));
});
