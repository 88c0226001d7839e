// A writer is held back by a paused reader, and every byte arrives
const net = require('net');
const server = net.createServer((peer) => {
  server.close();
  let bytes = 0;
  setTimeout(() => {
    console.log('resume');
    peer.on('data', (data) => (bytes += data.length)).on('end', () => console.log('received', bytes));
  }, 20);
});
server.listen(0, '127.0.0.1', () => {
  const client = net.connect(server.address().port, '127.0.0.1', () => {
    console.log('fits', client.write(Buffer.alloc(12e6), () => console.log('written', client.bytesWritten)));
    client.once('drain', () => client.end('tail'));
  });
});
