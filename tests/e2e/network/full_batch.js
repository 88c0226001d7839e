// Counts the data events of one poll phase, when the number of ready sockets is near libuv's batch size of 1,024.
'use strict';

const net = require('node:net');
const { once } = require('node:events');
const { setImmediate } = require('node:timers/promises');

let eventCount = 0;
let isEchoing = false;

/** Writes to `clients` in a check phase, and prints the number of events before the next. */
async function countEvents(clients) {
  for (let turn = 0; turn < 5; turn++) await setImmediate();
  eventCount = 0;
  for (const client of clients) client.write('x');
  await setImmediate();
  console.log(clients.length, isEchoing, eventCount);
  isEchoing = false;
}

(async () => {
  const server = net.createServer((peer) =>
    peer.on('data', (data) => {
      eventCount++;
      if (isEchoing) peer.write(data);
    }),
  );
  await once(server.listen('s'), 'listening');
  const clients = [];
  while (clients.length < 1100) {
    clients.push(net.connect('s').on('data', () => eventCount++));
    await once(server, 'connection');
  }
  await countEvents(clients);
  for (const count of [1000, 1024, 1100]) {
    isEchoing = true;
    await countEvents(clients.slice(0, count));
  }
  process.exit();
})();
