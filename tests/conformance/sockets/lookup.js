// A name takes a trip through the pool, and an address only a tick
const dns = require('dns');
dns.lookup('localhost', { family: 4 }, async (...answer) => {
  console.log(answer);
  console.log(await dns.promises.lookup('LOCALHOST', { all: true, family: 4 }));
});
dns.lookup('127.0.0.1', (...answer) => console.log('address', answer));
setImmediate(() => console.log('immediate'));
