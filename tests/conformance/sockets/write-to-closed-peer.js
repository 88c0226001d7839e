// The first write to a peer that has gone succeeds, and a later one fails
const net = require('net');
const server = net.createServer((peer) => {
  server.close();
  peer.destroy();
});
server.listen(0, '127.0.0.1', () => {
  const client = net.connect({ port: server.address().port, host: '127.0.0.1', allowHalfOpen: true });
  const write = (count) => client.write('x', (error) => {
    console.log('write', count, error?.code);
    if (!error) setImmediate(write, count + 1);
  });
  client.on('connect', () => write(1)).on('end', () => console.log('end')).resume();
  client.on('error', (error) => console.log('error', error.message)).on('close', () => console.log('close'));
});
