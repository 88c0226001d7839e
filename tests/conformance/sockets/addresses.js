// What each end of a connection says of itself, on each family
const net = require('net');
const { once } = require('events');
(async () => {
  for (const [listen, host] of [[undefined, '127.0.0.1'], ['0.0.0.0', '127.0.0.2'], ['::1', '::1'], ['localhost']]) {
    const server = net.createServer().listen(0, listen);
    await once(server, 'listening');
    const { address, family, port } = server.address();
    const client = net.connect(port, host);
    const [[peer]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
    console.log(address, family, client.localAddress, client.remoteAddress, client.remoteFamily);
    console.log(peer.localAddress, peer.remoteAddress, peer.remotePort === client.localPort, peer.localPort === port);
    client.destroy();
    peer.destroy();
    server.close();
  }
})();
