// An exception in a tick that runs between two chunks of a body
const http = require('http');
const server = http.createServer((request) => request.on('data', (chunk) => {
  console.log('data', String(chunk));
  if (String(chunk).startsWith('a')) throw new Error('in data');
}));
process.on('uncaughtException', (error) => {
  console.log('caught', error.message);
  setImmediate(() => server.close().closeAllConnections());
});
server.listen(0, () => {
  const request = http.request({ port: server.address().port, method: 'POST' }).on('error', (error) => console.log(error.code));
  request.write('a');
  request.end('b');
});
