// An upgraded connection leaves the parser, with the bytes after the headers
const http = require('http');
const server = http.createServer().on('upgrade', (request, socket, head) => {
  console.log('upgrade', String(head));
  socket.write('HTTP/1.1 101 OK\r\nConnection: upgrade\r\nUpgrade: echo\r\n\r\nhead');
  socket.pipe(socket);
  server.close();
});
server.listen(0, () => {
  const request = http.get({ port: server.address().port, headers: { connection: 'upgrade', upgrade: 'echo' } });
  request.on('upgrade', (response, socket, head) => {
    console.log(response.statusCode, String(head));
    socket.on('data', (data) => console.log(String(data))).end('echoed');
  });
});
