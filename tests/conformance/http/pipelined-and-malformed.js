// Two requests in one chunk, and then one that cannot be parsed
const http = require('http');
const net = require('net');
const server = http.createServer((request, response) => {
  console.log('request', request.url);
  process.nextTick(() => console.log('tick', request.url));
  response.end(request.url);
});
server.on('clientError', (error, socket) => {
  console.log(error.code, String(error.rawPacket));
  socket.destroy();
});
server.listen(0, () => {
  const client = net.connect(server.address().port, '127.0.0.1');
  client.write('GET /1 HTTP/1.1\r\nHost: a\r\n\r\nGET /2 HTTP/1.1\r\nHost: a\r\n\r\n');
  client.once('data', () => client.write('nonsense')).on('close', () => server.close());
});
