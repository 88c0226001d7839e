// A client's timeout races the server's answer
const http = require('http');
const server = http.createServer((request, response) => setTimeout(() => response.end('ok'), 20));
server.listen(0, () => {
  const request = http.get({ port: server.address().port, host: '127.0.0.1', timeout: 30, agent: false });
  request.on('response', (response) => response.resume().on('end', () => console.log('answered')));
  request.on('timeout', () => request.destroy(new Error('too slow')));
  request.on('error', (error) => console.log(error.message)).on('close', () => server.close());
});
