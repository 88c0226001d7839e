// A socket's timeout counts from its last activity
const net = require('net');
const server = net.createServer((peer) => {
  server.close();
  peer.on('data', (data) => console.log('data', String(data)));
  peer.setTimeout(300, () => {
    console.log('timeout');
    peer.destroy();
  });
});
server.listen(0, '127.0.0.1', () => {
  const client = net.connect(server.address().port, '127.0.0.1').resume();
  setTimeout(() => client.write('late'), 150);
  setTimeout(() => console.log('would have timed out'), 320);
  client.on('close', () => console.log('close'));
});
