// Two fetches in turn, with a body and a redirect
const http = require('http');
const server = http.createServer(async (request, response) => {
  if (request.url === '/old') return response.writeHead(302, { location: '/new' }).end();
  const body = String(Buffer.concat(await request.toArray()));
  response.end(JSON.stringify({ url: request.url, body }));
});
server.listen(0, async () => {
  const base = `http://localhost:${server.address().port}`;
  const posted = await fetch(new Request(base, { method: 'POST', body: 'hi', headers: new Headers({ a: 'b' }) }));
  console.log(posted instanceof Response, await posted.json());
  const moved = await fetch(`${base}/old`);
  console.log(moved.redirected, await moved.json());
  server.close();
});
