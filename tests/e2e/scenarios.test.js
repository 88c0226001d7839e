'use strict';
// Holds the scenario interpreter against real Node, which runs each scenario's translation. No delay can change the
// outcome of any of these.

const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { execute, expectExit, folder, loopsim, nodeMajor, report } = require('./harness.js');

const step = (op, then, more) => ({ op, ...(then && { then }), ...more });
const on = (event, then, more) => step('on', then ?? [event], { event, ...more });
const use = (op, handle, then) => step(op, then, { handle });
const turns = step('promise', null, { chain: [1, 2, 3, 4, 5, 6, 7].map((turn) => ({ then: [`${turn}`] })) });
const fail = step('throw');
const wait = step('await');
const endThenPending = step('setImmediate', [use('end', 'near', ['ended']), step('pending', ['pending'])]);

/** @type {Record<string, object[] | object>} A scenario, or its main steps. */
const cases = {
  'a callback that awaits gives a promise to adopt': [step('promise', [wait], { chain: [{ then: ['a'] }] }), turns],
  'finally passes a rejection on': [step('reject', null, { finally: ['f', wait], chain: [{ catch: ['c'] }] }), turns],
  'await throws what it waits for': [
    step('async', ['no'], { steps: [step('await', null, { for: step('reject') }), 'no'], catch: ['caught'] }),
    turns,
  ],
  'a loop survives an await': [
    step('repeat', null, { times: 2, steps: ['a', step('repeat', null, { times: 2, steps: [wait, 'b'] })] }),
  ],
  'a promise is settled once': [
    step('newPromise', null, { as: 'p' }),
    step('promise', ['yes'], { of: 'p', catch: ['no'] }),
    step('setImmediate', [step('resolve', null, { of: 'p' }), step('reject', null, { of: 'p' }), 'settled']),
  ],
  'microtasks go on after a handled throw': [on('uncaughtException'), step('queueMicrotask', [fail]), turns],
  'a handler that throws ends the process': [on('exit'), on('uncaughtException', [fail]), fail],
  'exit listeners run after a crash': [on('exit', ['exit', step('promise', ['no'])]), fail],
  'an exit listener can change the code': [on('exit', [step('exit', null, { code: 9 })]), on('exit'), fail],
  'a rejection in an exit listener is fatal': [on('exit', [step('nextTick', ['no']), step('reject')])],
  'a rejection reaches uncaughtException': [on('uncaughtException'), step('reject'), step('reject')],
  'a handler is added within a batch of rejections': [
    on('rejectionHandled'),
    on('unhandledRejection', ['unhandled', step('promise', null, { of: 'second', catch: ['caught'] })]),
    step('reject'),
    step('reject', null, { as: 'second' }),
  ],
  'a listener runs once': [on('beforeExit', ['once', step('setImmediate')], { once: true }), on('beforeExit')],
  "a module's error takes some turns": { module: true, main: [step('nextTick', ['no']), turns, fail] },
  "a module's error after await takes some turns": { module: true, main: [wait, turns, fail] },
  "a module's error before await takes some turns": { module: true, main: [turns, fail, wait] },
  'an interval clears itself': [step('setInterval', ['once', use('clear', 'self')], { as: 'self' })],
  'an immediate is cleared within its batch': [
    step('setImmediate', [use('clear', 'b')]),
    step('setImmediate', ['no'], { as: 'b' }),
  ],
  'delays are coerced': [2 ** 31, -5, 1.9, 0].map((ms) => step('setTimeout', [`${ms}`], { ms })),
  'a name is used too soon': [use('unref', 'late'), step('setTimeout', ['no'], { as: 'late' })],
  'files are read, written and missed': {
    files: { gone: null, big: 600_000 },
    disk_latency: [1, 2],
    main: [
      step('readFileSync', null, { path: 'gone', print: 'gone: ' }),
      step('await', null, { for: step('stat', null, { path: 'big', print: 'size: ' }) }),
      step('await', null, { for: step('writeFile', null, { path: 'new', data: 'a', print: 'write: ' }) }),
      step('await', null, { for: step('appendFile', null, { path: 'new', data: 'é', latency: 0 }) }),
      step('readFile', [step('work', ['worked'])], { path: 'new', print: 'read: ' }),
    ],
  },
  'sockets talk and close': [
    step(
      'listen',
      [step('connect', [use('write', 'near')], { to: 'server', as: 'near', data: [use('end', 'near')] })],
      {
        as: 'server',
        socket: 'far',
        data: ['request', use('write', 'far', ['answered'])],
        end: ['end', use('close', 'server', ['server closed'])],
        close: ['closed'],
      },
    ),
  ],
  'end joins the pending queue at once': [
    step('listen', [step('connect', [endThenPending], { to: 'server', as: 'near' })], {
      as: 'server',
      connection: [use('close', 'server')],
    }),
  ],
  "users' text stays text": {
    callbacks: { 'a b();': ['`${x}` "\\ \u2028 */ %s'], class: [step('call', null, { callback: 'a b();' })] },
    main: [step('nextTick', 'class'), step('setImmediate', null, { as: 'print' }), use('clear', 'print')],
  },
};

for (const [name, content] of Object.entries(cases)) {
  test(name, () => {
    const scenario = Array.isArray(content) ? { main: content } : content;
    const cwd = folder({ 's.json': scenario });
    const translation = loopsim(['translate', 's.json'], { cwd });
    expectExit(translation, 0);
    const program = scenario.module ? 's.mjs' : 's.cjs';
    const real = execute(process.execPath, [program], { cwd: folder({ [program]: translation.stdout }) });
    const found = report(['explore', path.join(cwd, 's.json'), '--node', `${nodeMajor}`, '--seeds', '50']);
    assert.equal(found.complete, true);
    assert.deepEqual(
      found.outcomes.map((outcome) => [outcome.stdout, outcome.exit_code]),
      [[real.stdout, real.code]],
    );
  });
}

test('a latency that real sockets cannot have is refused', () => {
  const input = JSON.stringify({ net_latency: 5, main: [step('listen')] });
  expectExit(loopsim(['translate', '-'], { input }), 2, /:1:26: a real loopback socket cannot be given a latency/);
});
