// After an exchange, the second of two small writes waits for an acknowledgement
const net = require('net');
const server = net.createServer((peer) => {
  server.close();
  peer.on('data', (data) => {
    console.log('server got', String(data));
    if (data.includes('?')) peer.write('!');
    if (data.includes('c')) peer.end();
  });
});
server.listen(0, '127.0.0.1', () => {
  const client = net.connect(server.address().port, '127.0.0.1');
  client.write('?');
  client.on('data', () => [...'abc'].forEach((letter) => client.write(letter)));
});
