'use strict';
// A port that has been handed out, but is not yet listened on, is handed out again.

const { once } = require('node:events');
const fs = require('node:fs/promises');
const net = require('node:net');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');

const getPort = require(`get-port-${process.env.RELEASE}`);

test('starts two servers that prefer the same port', async (t) => {
  const start = async (prepare) => {
    const port = await getPort({ port: 3000 });
    await prepare();
    const server = net.createServer().listen(port);
    t.after(() => server.close());
    await once(server, 'listening');
  };
  await Promise.all([start(() => fs.stat('.')), sleep(10).then(() => start(() => fs.stat('.')))]);
});
