// The global agent reuses its socket, and starts each run with none
const http = require('http');
const { once } = require('events');
let connections = 0;
const server = http.createServer((request, response) => response.end()).on('connection', () => connections++);
server.listen(0, async () => {
  console.log(Object.keys(http.globalAgent.freeSockets).length, http.globalAgent.maxSockets);
  http.globalAgent.maxSockets = 3;
  for (let count = 0; count < 3; count++) {
    const request = http.get({ port: server.address().port });
    const [response] = await once(request, 'response');
    await once(response.resume(), 'end');
    await new Promise(setImmediate);
    console.log(request.reusedSocket, connections);
  }
  server.unref();
});
