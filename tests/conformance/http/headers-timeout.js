// A client that never finishes its headers gets a 408
const http = require('http');
const net = require('net');
const options = { headersTimeout: 200, requestTimeout: 5000, connectionsCheckingInterval: 500 };
const server = http.createServer(options).listen(0, () => {
  const client = net.connect(server.address().port, '127.0.0.1');
  client.write('GET / HTTP/1.1\r\n');
  client.on('data', (data) => console.log(String(data).split('\r')[0])).on('close', () => server.close());
  setTimeout(() => console.log('open at 350', !client.destroyed), 350);
  setTimeout(() => console.log('open at 950', !client.destroyed), 950);
});
