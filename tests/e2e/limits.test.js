'use strict';
// Past a limit, loopsim names it, within 1 GiB of memory.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { binary, expectExit, folder, loopsim, report, shell } = require('./harness.js');

/** The sanitizers reserve terabytes of addresses. */
const cap = fs.readFileSync(binary).includes('san_init') ? '' : 'ulimit -v 1048576;';

/** @type {(line: string, files: Record<string, string | object>) => import('./harness.js').Result} */
const capped = (line, files) => shell(`${cap} "$LOOPSIM" ${line}`, { cwd: folder(files) });

/** @type {(step: object | string) => object} */
const endlessly = (step) => ({ main: [{ op: 'repeat', times: 1e9, steps: [step] }] });

const refusals = [
  [endlessly({ op: 'setTimeout' }), /2000000 pending callbacks/],
  [endlessly({ op: 'readFile' }), /250000 jobs waiting for the thread pool/],
  [endlessly({ op: 'incoming' }), /20000 servers and clients/],
  [endlessly({ op: 'busy', ms: 2147483647 }), /3650 days of virtual time/],
  [endlessly('x'.repeat(100_000)), /67108864 bytes of output/],
  [{ callbacks: { a: [{ op: 'call', callback: 'a' }] }, main: [{ op: 'call', callback: 'a' }] }, /1000 nested calls/],
];

for (const [scenario, limit] of refusals) {
  test(`explore and check stop at the limit of ${limit.source}`, () => {
    for (const line of ['explore', 'check --update']) {
      const result = capped(`${line} s.json --format json -j 1`, { 's.json': scenario });
      expectExit(result, 3, limit);
    }
  });
}

test('the table of a run shows only the start of a flood of output, and says so', () => {
  for (const character of ['\n', '\x01']) {
    const result = capped('run s.json | tail -n 5', { 's.json': endlessly(character.repeat(100_000)) });
    expectExit(result, 3, /67108864 bytes of output/, /Not shown: the last [\d,]{10} bytes of output/);
  }
});

test('steps that differ only deep in their numbers are different places', () => {
  let steps = ['a', 'b'];
  for (let depth = 0; depth < 498; depth++) steps = [{ op: 'repeat', times: 1, steps }];
  const { places } = report(['run', '-'], { input: JSON.stringify({ main: steps }) });
  assert.deepEqual(
    places.map((place) => place.step),
    ['1', '2'].map((last) => '1.'.repeat(498) + last),
  );
});

test('a limit on virtual time is named as it was given', () => {
  const scenario = { main: [{ op: 'setTimeout', ms: 10 }] };
  expectExit(capped('run s.json --max-time 5', { 's.json': scenario }), 3, /the limit of 5 ms of virtual time/);
});

test('many long outcomes stop at a limit, and a failure is not lost among them', () => {
  const stats = ['a', 'b', 'c', 'd'].map((text) => ({ op: 'stat', then: [text] }));
  const long = { op: 'repeat', times: 8, steps: ['x'.repeat(1 << 20)] };
  const deadline = { op: 'setTimeout', ms: 30, as: 'deadline', then: [{ op: 'exit', code: 1 }] };
  const answer = { op: 'setTimeout', ms: 1, then: [{ op: 'stat', then: [{ op: 'clear', handle: 'deadline' }] }] };
  const files = { 's.json': { main: [long, ...stats, deadline, answer] } };
  const result = capped('explore s.json --seeds 0 | tr -s " \\n" " "', files);
  expectExit(result, 1, /the limit of 128 MiB of output in all outcomes/);
});

test('one huge write by a program is a limit, not a damaged message', () => {
  const cwd = folder({ 'app.js': "require('fs').writeFileSync('a', Buffer.alloc(600 << 20));" });
  expectExit(loopsim(['run', 'app.js'], { cwd }), 3, /the limit of 256 MiB/);
});

test('a program that never stops writing or reading one file is stopped', () => {
  for (const call of ["writeFileSync('a', data)", "readFileSync('a')"]) {
    const source = `const fs = require('fs'), data = Buffer.alloc(1 << 23, 1);
      fs.writeFileSync('a', data);
      for (;;) fs.${call};`;
    const result = loopsim(['explore', 'app.js', '-j', '1'], { cwd: folder({ 'app.js': source }) });
    expectExit(result, 3, /the limit of 512 MiB of calls/);
  }
});

test('a large file of expected results is refused before it fills the memory', () => {
  const files = { 's.json': { main: [] }, 'reports/s.json': `[${'0,'.repeat(8_000_000)}0]` };
  expectExit(capped('check s.json', files), 2, /limit of\s+8000000\s+values/);
});

test('more jobs than fit in memory are fewer jobs', () => {
  expectExit(capped(`explore s.json --seeds ${cap ? 2e6 : 100} -j 1024`, { 's.json': { main: ['x'] } }), 0);
});

test('the largest durations do not overflow', () => {
  const cwd = folder({ 's.json': { main: [{ op: 'setTimeout', ms: 2147483647, then: ['timer'] }, { op: 'stat' }] } });
  const most = ['--stall', '--disk-latency', '--net-latency'].flatMap((option) => [option, '2147483647']);
  const { code, outcomes } = report(['explore', 's.json', '--seeds', '100', ...most], { cwd });
  assert.deepEqual([code, outcomes.map((outcome) => outcome.stdout)], [0, ['timer\n']]);
  expectExit(capped('run s.json', { 's.json': '{"main": [{"op": "busy", "ms": 1e308}]}' }), 2, /not 1e\+308/);
});

test('the default limits cover the 5,040 orders of seven jobs in a program', () => {
  const file = require.resolve('../bench/programs/orders.js');
  const { complete, outcomes } = report(['explore', file, '--seeds', '0', '--pool-size', '7']);
  assert.deepEqual([complete, outcomes.length], [true, 5040]);
});
