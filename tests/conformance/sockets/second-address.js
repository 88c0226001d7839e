// A name with two addresses, of which the first refuses
const net = require('net');
const server = net.createServer((peer) => peer.end()).listen(0, '127.0.0.1', () => {
  const lookup = (name, options, done) => done(null, [{ address: '::1', family: 6 }, { address: '127.0.0.1', family: 4 }]);
  const client = net.connect({ port: server.address().port, host: 'localhost', lookup }).resume();
  client.on('connect', () => console.log(client.remoteAddress, client.autoSelectFamilyAttemptedAddresses.length));
  client.on('close', () => server.close());
});
