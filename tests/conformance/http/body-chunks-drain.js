// The server's parser drains after each chunk of a body, but not after the headers
const http = require('http');
const server = http.createServer((request, response) => {
  console.log('request');
  Promise.resolve().then(() => console.log('promise from request', request.complete));
  request.on('data', (chunk) => {
    console.log('data', String(chunk), request.complete);
    process.nextTick(() => console.log('tick', request.complete));
  });
  request.on('end', () => response.end());
});
server.listen(0, () => {
  const request = http.request({ port: server.address().port, method: 'POST', agent: false }, () => server.close());
  request.write('a');
  request.write('b');
  request.end('c');
});
