// A streamed response is read piece by piece, and cancelled
const http = require('http');
const server = http.createServer((request, response) => {
  response.on('close', () => server.close(() => console.log('server closed')).closeAllConnections());
  response.write('a');
  server.once('more', () => response.write('b'));
});
server.listen(0, '127.0.0.1', async () => {
  const reader = (await fetch(`http://127.0.0.1:${server.address().port}`)).body.getReader();
  console.log(String(Buffer.from((await reader.read()).value)));
  server.emit('more');
  console.log(String(Buffer.from((await reader.read()).value)));
  await reader.cancel();
});
