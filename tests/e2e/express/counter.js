'use strict';
// Defines a test that sends two overlapping requests to an Express server, which counts them in a file.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs/promises');
const http = require('node:http');
const { setTimeout: sleep } = require('node:timers/promises');
const express = require('express');

/** @param {(increment: () => Promise<void>) => Promise<void>} runIncrement */
module.exports = async function countTwoRequests(runIncrement) {
  await fs.writeFile('count.txt', '0');
  const increment = async () => fs.writeFile('count.txt', String(Number(await fs.readFile('count.txt', 'utf8')) + 1));
  const app = express().post('/', (_request, response) => runIncrement(increment).then(() => response.end()));
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const options = { host: '127.0.0.1', port: server.address().port, method: 'POST', agent: false };
  const post = () => new Promise((resolve) => http.request(options, (it) => it.resume().on('end', resolve)).end());
  await Promise.all([post(), sleep(20).then(post)]);
  server.close();
  assert.equal(await fs.readFile('count.txt', 'utf8'), '2');
};
