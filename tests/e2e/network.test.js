'use strict';
// Agreement with real Node is tested by the recordings in tests/conformance.

const assert = require('node:assert/strict');
const net = require('node:net');
const path = require('node:path');
const { once } = require('node:events');
const { test } = require('node:test');
const { expectExit, explore, folder, loopsim, outputs, report, run } = require('./harness.js');

test('no real socket is opened, in either direction', async () => {
  const real = net.createServer().listen(0, '127.0.0.1');
  await once(real, 'listening');
  try {
    const { port } = real.address();
    const result = run(`
      const net = require('net');
      net.connect(${port}, '127.0.0.1').on('error', (error) => {
        console.log(error.code);
        const server = net.createServer().listen(${port}, '127.0.0.1', () => server.close(() => console.log('free')));
      });`);
    assert.equal(result.stdout, 'ECONNREFUSED\nfree\n');
  } finally {
    real.close();
  }
});

const refusals = {
  "fetch('http://example.invalid/').catch(() => {})": 'looking up another host (example.invalid)',
  "require('http').get('http://example.invalid/')": 'looking up another host (example.invalid)',
  "require('net').connect(80, '192.0.2.1')": 'a connection to another host (192.0.2.1)',
  "require('net').createServer().listen(0, '2001:db8::1')": 'an address other than loopback (2001:db8::1)',
  "require('https').get('https://example.invalid/')": 'TLS (tls, https)',
  "require('dgram').createSocket('udp4')": 'UDP (dgram)',
  "require('http2').connect('http://a.invalid', { createConnection: () => require('stream').PassThrough() })":
    'TLS (tls, https) or HTTP/2 (http2) over a stream',
  "require('dns').resolve4('example.invalid', () => {})": 'a DNS query (dns.resolve, dns.reverse)',
  "new BroadcastChannel('news')": 'BroadcastChannel',
};

for (const [call, api] of Object.entries(refusals)) {
  test(`refuses ${call}`, () => {
    const cwd = folder({ 'app.js': `process.on('uncaughtException', () => {});\ntry { ${call}; } catch {}` });
    const result = loopsim(['run', 'app.js'], { cwd });
    expectExit(result, 2);
    assert.ok(result.stderr.includes(`app.js:2: ${api} is not simulated`), result.stderr);
  });
}

test('network latency lets an answer miss its deadline, and parts consecutive writes', () => {
  const source = `
    const net = require('net');
    const server = net.createServer((peer) => {
      server.close();
      peer.write('a');
      peer.end('b');
    });
    server.listen(0, () => {
      const deadline = setTimeout(() => console.log('late'), 50);
      net.connect(server.address().port, '127.0.0.1').on('data', (data) => {
        clearTimeout(deadline);
        console.log(String(data));
      });
    });`;
  const under = (...options) => outputs(explore(source, '--stall', '1', '--seeds', '200', ...options));
  assert.deepEqual(under(), ['ab\n']);
  assert.deepEqual(under('--net-latency', '1-10'), ['a\nb\n', 'ab\n']);
  assert.deepEqual(under('--net-latency', '40'), ['late\na\nb\n', 'late\nab\n']);
});

test('agents, connections and defaults do not leak into the next run', () => {
  const exploration = explore(
    `
    const [dns, http, net] = ['dns', 'http', 'net'].map(require);
    const seen = [http.globalAgent.maxSockets, Object.keys(http.globalAgent.freeSockets).length];
    seen.push(net.getDefaultAutoSelectFamily(), dns.getDefaultResultOrder(), 'marked' in Headers.prototype);
    seen.push(performance.getEntriesByType('resource').length);
    http.globalAgent.maxSockets = 1;
    net.setDefaultAutoSelectFamily(false);
    dns.setDefaultResultOrder('ipv4first');
    Headers.prototype.marked = true;
    let connections = 0;
    const server = http.createServer((request, response) => response.end()).on('connection', () => connections++);
    server.listen(8080, async () => {
      await (await fetch('http://127.0.0.1:8080')).text();
      http.get('http://127.0.0.1:8080', (response) => response.resume().on('end', () => {
        setTimeout(() => console.log('timeout', ...seen, connections) + process.exit());
        setImmediate(() => setImmediate(() => console.log('immediate', ...seen, connections) + process.exit()));
      }));
    });`,
    '--seeds=200',
    '--jobs=1',
  );
  const fresh = 'Infinity 0 true verbatim false 0 2\n';
  assert.deepEqual(outputs(exploration), [`immediate ${fresh}`, `timeout ${fresh}`]);
  assert.deepEqual(exploration.sampled, []);
});

test('fetch is loaded by the run that uses it, so that its dispatcher belongs to that run', () => {
  const result = run(`
    const hasDispatcher = () => Symbol.for('undici.globalDispatcher.1') in globalThis;
    console.log(hasDispatcher(), typeof globalThis['Head' + 'ers'], hasDispatcher());`);
  assert.equal(result.stdout, 'false function true\n');
});

test('a server that stays open is reported, not waited for', () => {
  const cwd = folder({ 'app.js': "require('net').createServer().listen(0);" });
  expectExit(loopsim(['run', 'app.js'], { cwd }), 3, /still\s+open/);
});

test('finds the lost update in an express app that is called with fetch', () => {
  const exploration = report(['explore', 'app.js', '--seeds', '100'], { cwd: path.join(__dirname, 'express') });
  assert.equal(exploration.code, 1);
  assert.equal(exploration.complete, true);
  assert.deepEqual(outputs(exploration), ['{ balance: 1 }\n', '{ balance: 2 }\n', '{ balance: 3 }\n']);
});

test("a server's handle closes without a callback, so ticks that a throw left waiting wait on", () => {
  const exploration = explore(
    `
    process.on('uncaughtException', () => console.log('caught'));
    const server = require('net').createServer().listen(0, '127.0.0.1', () => setImmediate(() => {
      server.close();
      process.nextTick(() => { throw new Error(); });
      process.nextTick(() => console.log('tick'));
      setTimeout(() => console.log('timer'), 0);
      for (const end = Date.now() + 3; Date.now() < end;);
    }));`,
    '--seeds=50',
  );
  assert.deepEqual(outputs(exploration), ['caught\ntimer\ntick\n']);
});
