'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const { json } = require('node:stream/consumers');

const notes = [];
const server = http.createServer(async (request, response) => {
  if (request.method === 'POST') notes.push(await json(request));
  response.end(JSON.stringify(notes));
});

async function call(method, body) {
  const request = http.request({ host: '127.0.0.1', port: server.address().port, method, agent: false });
  const [response] = await once(request.end(body), 'response');
  return json(response);
}

server.listen(0, '127.0.0.1', async () => {
  assert.deepEqual(await call('POST', '"milk"'), ['milk']);
  assert.deepEqual(await call('GET'), ['milk']);
  server.close(() => console.log('passed'));
});
