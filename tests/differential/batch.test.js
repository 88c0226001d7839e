'use strict';
// A short batch of generated scenarios, and handwritten ones for rules that generation rarely reaches.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { execute, expectExit, folder } = require('../e2e/harness.js');
const path = require('node:path');

const differential = path.resolve(process.argv[2]);

/** Every finding of the batch, with its reason. An unlisted finding fails, as does one that no longer occurs. */
const EXPECTED_FINDINGS = {};

test('generated scenarios list exactly the outcomes of real Node and of their translations', () => {
  // Load can defeat a single try, so an outcome counts as unconfirmed only after many.
  const result = execute(differential, [`runtime=${process.execPath}`, 'count=40', 'translations=20', 'tries=40']);
  console.log(result.stdout);
  const findings = result.stdout.match(/^[A-Z]+, seed \d+/gm) ?? [];
  assert.deepEqual(findings, Object.keys(EXPECTED_FINDINGS));
  expectExit(result, findings.length > 0 ? 1 : 0, /^40 programs /m, /^20 translations compared/m);
});

const on = (event, ...then) => ({ op: 'on', event, then });
const step = (op, ...then) => ({ op, then });
const [THROW, CAUGHT] = [{ op: 'throw' }, on('uncaughtException', 'caught')];
const leaveTick = [step('nextTick', THROW), step('nextTick', 'tick')];
const close = (handle, ...then) => ({ op: 'close', handle, then });

/** @type {(client: object[], server?: object) => object} */
const exchange = (client, server = {}) => ({
  ...step('listen', { ...step('connect', ...client), to: 'server', as: 'client' }),
  ...{ as: 'server', connection: [close('server')], ...server },
});

// What a handled throw leaves waiting shows whether Node drains, and whether an event comes from a tick.
for (const [rule, main] of Object.entries({
  'no drain follows the closing of a server': exchange(
    [step('setImmediate', close('client', step('promise', 'promise'), THROW))],
    { end: ['end'] },
  ),
  'an error in the pending phase comes from a tick': step(
    'pending',
    step('nextTick', 'tick'),
    step('pending', 'error'),
    THROW,
  ),
  "'end' comes from a tick": exchange([step('setImmediate', close('client', step('nextTick', 'tick'), THROW))], {
    end: ['end'],
  }),
  "'finish' comes from a tick": exchange([
    step('setImmediate', { ...step('end', 'finish'), handle: 'client' }, ...leaveTick),
  ]),
})) {
  test(rule, () => {
    const args = [`runtime=${process.execPath}`, 'scenario=-', 'paused=0', 'steered=0'];
    const result = execute(differential, args, { input: JSON.stringify({ main: [CAUGHT, main] }) });
    expectExit(result, 0, /^1 programs .* 0 missed an outcome/m, /^1 translations compared, 0 differ/m);
  });
}

test('a runtime that differs from the model is caught, and the scenario is shrunk', () => {
  const cwd = folder({ 'fault.js': 'if (process.argv[1]) globalThis.setImmediate = (f) => process.nextTick(f);' });
  const scenario = { main: ['a', { op: 'setImmediate', then: ['b'] }, 'c', { op: 'nextTick', then: ['d', 'e'] }] };
  const args = [`runtime=${process.execPath}`, 'scenario=-', 'shrink=1', 'paused=0', 'steered=0', 'translations=0'];
  const env = { NODE_OPTIONS: `--require ${cwd}/fault.js` };
  const result = execute(differential, args, { input: JSON.stringify(scenario), env });
  expectExit(result, 1, /1 missed an outcome/);
  const shrunk = JSON.parse(/^ {2}(\{.*)$/m.exec(result.stdout)[1]);
  assert.deepEqual(
    shrunk.main.map((step) => step.then.length),
    [1, 1],
  );
});
