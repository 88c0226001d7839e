// Connections are accepted one in each iteration
const net = require('net');
let served = 0;
const server = net.createServer((peer) => {
  console.log('connection', ++served);
  peer.end(String(served));
  if (served === 3) server.close();
});
server.listen(0, () => {
  for (const name of 'abc') {
    const client = net.connect(server.address().port, '127.0.0.1', () => console.log('connect', name));
    client.on('data', (data) => console.log('data', name, String(data))).on('close', () => console.log('close', name));
  }
  let turn = 0;
  setImmediate(function again() {
    console.log('turn', ++turn);
    if (turn < 7) setImmediate(again);
  });
});
