// Closing a server resets the connections that it has not accepted
const net = require('net');
const server = net.createServer((peer) => {
  console.log('connection');
  server.close();
  peer.end();
});
server.listen(0, '127.0.0.1', () => {
  for (const name of 'ab') {
    const client = net.connect(server.address().port, '127.0.0.1').resume();
    for (const event of ['connect', 'end', 'close']) client.on(event, () => console.log(event, name));
    client.on('error', (error) => console.log(error.syscall, error.code, name));
  }
});
