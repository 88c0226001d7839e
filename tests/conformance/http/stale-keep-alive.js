// A request on a kept socket that the server has just closed
const http = require('http');
const server = http.createServer((request, response) => response.end());
server.listen(0, () => {
  const get = (then) => http.get({ port: server.address().port }, (response) => response.resume().on('end', then));
  get(() => setTimeout(() => {
    server.closeIdleConnections();
    const request = get(() => console.log('answered'));
    request.on('error', (error) => console.log(error.code, error.message, request.reusedSocket));
    request.on('close', () => server.close());
  }, 5));
});
