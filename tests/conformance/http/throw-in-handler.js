// An exception in a request listener
const http = require('http');
const server = http.createServer(() => {
  process.nextTick(() => console.log('tick'));
  throw new Error('in handler');
});
process.on('uncaughtException', (error) => {
  console.log('caught', error.message);
  setImmediate(() => server.close().closeAllConnections());
});
server.listen(0, () => http.get({ port: server.address().port }).on('error', (error) => console.log(error.message)));
