// Both ends write and end in the same callback
const net = require('net');
const { once } = require('events');
const server = net.createServer().listen(0, '127.0.0.1', async () => {
  const client = net.connect(server.address().port, '127.0.0.1');
  const [[peer]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  server.close();
  for (const [name, socket] of Object.entries({ client, peer })) {
    for (const event of ['data', 'end', 'finish', 'close']) socket.on(event, () => console.log(name, event));
    socket.end(name);
  }
  setImmediate(() => {
    console.log('turn 1');
    setImmediate(() => console.log('turn 2'));
  });
});
