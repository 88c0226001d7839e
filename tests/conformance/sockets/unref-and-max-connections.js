// A server drops what is over its limit, and unreferenced handles let the process end
const net = require('net');
const server = net.createServer((peer) => peer.unref());
server.maxConnections = 1;
server.on('drop', () => console.log('drop'));
server.unref().listen(0, () => {
  const kept = net.connect(server.address().port, '127.0.0.1', () => console.log('first')).unref();
  net.connect(server.address().port, '127.0.0.1').resume().on('close', () => console.log('dropped', kept.readyState));
});
