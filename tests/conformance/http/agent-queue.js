// An agent with one socket queues requests, and the server's keep-alive timeout closes it
const http = require('http');
const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
const server = http.createServer({ keepAliveTimeout: 10 }, (request, response) => response.end(request.url));
server.on('connection', (socket) => socket.on('close', () => server.close(() => console.log('closed'))));
server.listen(0, () => {
  for (const path of ['/a', '/b']) {
    http.get({ port: server.address().port, path, agent }, (response) => response.on('data', (data) => console.log(String(data))));
  }
});
