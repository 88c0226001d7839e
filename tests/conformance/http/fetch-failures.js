// A refused, a dropped and an aborted fetch
const http = require('http');
const controller = new AbortController();
const server = http.createServer((request) => (request.url === '/drop' ? request.socket.destroy() : controller.abort()));
const report = (error) => console.log(error.name, error.cause?.code);
server.listen(0, async () => {
  const base = `http://127.0.0.1:${server.address().port}`;
  await fetch(`${base}/drop`).catch(report);
  await fetch(base, { signal: controller.signal }).catch(report);
  server.close().closeAllConnections();
  await new Promise((wake) => setTimeout(wake, 20));
  await fetch(base).catch(report);
});
