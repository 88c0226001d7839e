// An http agent has an idle socket, on which the server's end arrives after the last poll.
'use strict';

const http = require('node:http');
const { once } = require('node:events');
const { setTimeout } = require('node:timers/promises');

(async () => {
  for (const closePeer of ['destroy', 'resetAndDestroy']) {
    const agent = new http.Agent({ keepAlive: true });
    const server = http.createServer((_request, response) => response.end());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const get = () =>
      http.get({ host: '127.0.0.1', port: server.address().port, agent }, (response) => response.resume());
    const [[peer]] = await Promise.all([once(server, 'connection'), once(get(), 'close')]);
    await setTimeout(5);
    peer[closePeer]();
    const request = get();
    const result = await once(request, 'response').then(
      () => 'response',
      (error) => error.code,
    );
    console.log(closePeer, request.reusedSocket, result);
    agent.destroy();
    server.close();
  }
})();
