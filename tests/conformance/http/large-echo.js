// Megabytes piped through a server
const http = require('http');
const server = http.createServer((request, response) => request.pipe(response)).listen(0, () => {
  const body = Buffer.alloc(3e6, 'abcdefg');
  const request = http.request({ port: server.address().port, method: 'PUT', agent: false }, async (response) => {
    console.log(Buffer.concat(await response.toArray()).equals(body));
    server.close();
  });
  request.end(body);
});
