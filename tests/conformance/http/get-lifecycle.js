// Every event of one request, on both sides
const http = require('http');
const watch = (name, emitter, events) => events.forEach((event) => emitter.on(event, () => console.log(name, event)));
const server = http.createServer((request, response) => {
  console.log(request.method, request.url, request.headers.connection);
  watch('request', request, ['end', 'close']);
  watch('response', response, ['finish', 'close']);
  process.nextTick(() => console.log('tick'));
  response.end('hello');
});
server.listen(0, () => {
  const request = http.get({ port: server.address().port, path: '/a' }, (response) => {
    console.log(response.statusCode, Object.keys(response.headers).join());
    watch('client response', response, ['data', 'end', 'close']);
    response.on('end', () => server.close(() => console.log('server closed')));
  });
  watch('client request', request, ['socket', 'finish', 'close']);
});
