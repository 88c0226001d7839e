// A second server on the same port fails on a tick, and can listen once the first has closed
const net = require('net');
const first = net.createServer().listen(0, '127.0.0.1', () => {
  const { port } = first.address();
  const second = net.createServer().listen(port);
  setImmediate(() => console.log('immediate'));
  second.on('error', (error) => {
    console.log(error.code, error.syscall, error.errno, error.address);
    first.close(() => second.listen(port, () => second.close(() => console.log('closed'))));
  });
});
