'use strict';
// An express app and its client. Two deposits read the balance, wait, and write it back, so one can be lost.

const assert = require('node:assert');
const { setTimeout: sleep } = require('node:timers/promises');
const express = require('express');

let balance = 0;
const app = express().use(express.json());
app.get('/balance', (_request, response) => response.json({ balance }));
app.post('/deposit', async (request, response) => {
  const before = balance;
  await sleep(2);
  balance = before + request.body.amount;
  response.sendStatus(204);
});

const server = app.listen(0, async () => {
  const base = `http://localhost:${server.address().port}`;
  const headers = { 'content-type': 'application/json' };
  const deposit = (amount) => fetch(`${base}/deposit`, { method: 'POST', headers, body: JSON.stringify({ amount }) });
  await Promise.all([deposit(1), sleep(30).then(() => deposit(2))]);
  const account = await (await fetch(`${base}/balance`)).json();
  console.log(account);
  server.close();
  assert.strictEqual(account.balance, 3);
});
