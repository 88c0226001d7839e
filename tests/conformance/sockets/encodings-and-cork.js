// Every kind of write, corked into one, read through the reader's own small buffer
const net = require('net');
const server = net.createServer((peer) => {
  server.close();
  const reused = Buffer.from('ab');
  peer.write(reused);
  reused.fill('z');
  peer.cork();
  peer.write('é', 'latin1');
  peer.write('é');
  peer.write('00ff', 'hex');
  peer.write(new Uint8Array([7]));
  peer.write('');
  peer.uncork();
  peer.end('x', 'ucs2', () => console.log('written', peer.bytesWritten));
});
server.listen(0, '127.0.0.1', () => {
  const callback = (length, buffer) => console.log(buffer.toString('hex', 0, length));
  const client = net.connect({ port: server.address().port, onread: { buffer: Buffer.alloc(4), callback } });
  client.on('close', () => console.log('read', client.bytesRead));
});
