'use strict';

const assert = require('node:assert');
const http = require('node:http');

const HOUR_MS = 3_600_000;

const server = http.createServer((request, response) => request.pipe(response));
setTimeout(() => server.listen(0, '127.0.0.1', sendRequest), HOUR_MS);

function sendRequest() {
  const { port } = Object(server.address());
  const request = http.request({ host: 'localhost', family: 4, port, method: 'POST' }, async (response) => {
    assert.strictEqual((await response.toArray()).join(''), 'body');
    assert.ok(Math.abs(Date.parse(String(response.headers.date)) - Date.now()) < 2000, 'the Date header is real');
    server.close();
    console.log('ok');
  });
  request.end('body');
}
