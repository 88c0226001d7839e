// resetAndDestroy reaches the peer as an error, after the data before it
const net = require('net');
const server = net.createServer((peer) => {
  server.close();
  peer.on('data', () => {
    peer.write('last');
    peer.resetAndDestroy();
  });
  peer.on('close', (hadError) => console.log('peer close', hadError));
});
server.listen(0, '127.0.0.1', () => {
  const client = net.connect(server.address().port, '127.0.0.1');
  client.write('x');
  client.on('data', (data) => console.log('data', String(data))).on('end', () => console.log('end'));
  client.on('error', (error) => console.log(error.message));
  client.on('close', (hadError) => console.log('client close', hadError));
});
