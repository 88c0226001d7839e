'use strict';
// Tests whose result does not depend on timing or on each other. The real runner says what each should give.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { after, afterEach, before, beforeEach, describe, it, mock, test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');

const boom = () => {
  throw new Error('boom');
};

test('returns', () => {});
test('throws', boom);
test('resolves', () => sleep(5));
test('rejects', () => sleep(5).then(boom));
test('rejects with nothing', () => Promise.reject());
test('calls back', (t, done) => void setTimeout(done, 5));
test('calls back with an error', (t, done) => void setTimeout(done, 5, new Error('boom')));
test('calls back and returns a promise', async (t, done) => done());
test('throws in a timer', (t, done) => void setTimeout(() => done(boom()), 5));
test('leaves a rejection unhandled', () => Promise.reject(new Error('boom')) && sleep(5));
test('times out', { timeout: 10 }, () => sleep(400));
test('is in time', { timeout: 5000 }, () => sleep(10));
test('is aborted', { signal: AbortSignal.abort() }, () => {});
test('has no function');
test(function isNamedByItsFunction() {});
test('is skipped by an option', { skip: 'not today' }, boom);
test.skip('is skipped', boom);
test.todo('is to do', boom);
test('skips itself', (t) => t.skip());
test('marks itself to do', (t) => boom(t.todo()));

test('has subtests', async (t) => {
  const order = [];
  t.before(() => order.push('before'));
  t.beforeEach((each) => order.push(`before ${each.name}`));
  t.afterEach((each) => order.push(`after ${each.name}`));
  await t.test('a', () => sleep(1).then(() => order.push('a')));
  await test('b', () => order.push('b'));
  await t.test('c', { skip: true }, boom);
  assert.deepEqual(order.slice(0, 7), ['before', 'before a', 'a', 'after a', 'before b', 'b', 'after b']);
});
test('has a subtest that fails', (t) => t.test('a', boom));
test('has a subtest to do that fails', (t) => t.test('a', { todo: true }, () => sleep(1).then(boom)));
test('does not await its subtest', (t) => void t.test('a', () => sleep(5)));
test('has a subtest that inherits its timeout', { timeout: 10 }, (t) => t.test('a', () => sleep(400)));
for (const concurrency of [1, 2, true]) {
  test(`has a concurrency of ${concurrency}`, { concurrency }, async (t) => {
    let [running, most] = [0, 0];
    const subtest = async () => {
      most = Math.max(most, ++running);
      await sleep(1);
      running--;
    };
    await Promise.all(['a', 'b', 'c'].map((name) => t.test(name, subtest)));
    assert.equal(most, concurrency === true ? 3 : concurrency);
  });
}
test('has an after hook that fails', (t) => t.after(boom));

test('meets its plan', async (t) => {
  t.plan(2);
  t.assert.ok(true);
  await t.test('a');
});
test('misses its plan', (t) => t.plan(1));
test('exceeds its plan', { plan: 1 }, (t) => [1, 2].forEach((n) => t.assert.equal(n, n)));
test('fails t.assert', (t) => t.assert.deepStrictEqual([1], [2]));
test('fails t.assert.ok', (t) => t.assert.ok(0));

test('mocks', async (t) => {
  const add = mock.fn((a, b) => a + b);
  assert.equal(add(1, 2), 3);
  assert.deepEqual(add.mock.calls[0].arguments, [1, 2]);
  await t.test('a', (inner) => {
    inner.mock.method(fs, 'readFileSync', () => 'mocked');
    assert.equal(fs.readFileSync('none'), 'mocked');
  });
  assert.throws(() => fs.readFileSync('none'), { code: 'ENOENT' });
});
test('mocks timers', (t) => {
  t.mock.timers.enable({ apis: ['setTimeout', 'Date'] });
  const callback = t.mock.fn();
  setTimeout(callback, 9000);
  t.mock.timers.tick(9000);
  assert.deepEqual([callback.mock.callCount(), Date.now()], [1, 9000]);
});

describe('hooks', () => {
  const order = [];
  before(() => sleep(1).then(() => order.push('outer before')));
  beforeEach((t, done) => void setImmediate(() => done(void order.push('outer each'))));
  afterEach(() => order.push('outer after each'));
  after(() => assert.deepEqual(order.slice(4), ['inner after each', 'outer after each', 'inner after']));
  describe('inner', async () => {
    await sleep(1);
    it('run in order', () => assert.deepEqual(order, ['outer before', 'inner before', 'outer each', 'inner each']));
    before(() => order.push('inner before'));
    beforeEach(() => order.push('inner each'));
    afterEach(() => order.push('inner after each'));
    after(() => order.push('inner after'));
  });
});
for (const [kind, hook] of Object.entries({ before, beforeEach, afterEach, after })) {
  describe(`a failing ${kind}`, () => {
    hook(boom);
    it('fails its test', () => {});
  });
}
describe('a slow hook', () => {
  before(() => sleep(400), { timeout: 10 });
  it('times out', () => {});
});
describe('a slow suite', { timeout: 10 }, () => it('times out', () => sleep(400)));
describe('a broken suite', boom);
describe.skip('a skipped suite', () => it('is not run', boom));

if (parseInt(process.versions.node) >= 22) {
  test('waits for a condition', async (t) => {
    let tries = 0;
    assert.equal(await t.waitFor(() => (++tries < 3 ? boom() : tries), { interval: 1 }), 3);
  });
  test('waits in vain', (t) => t.waitFor(boom, { timeout: 20 }));
  test('waits for its plan', (t) => {
    t.plan(1, { wait: true });
    setTimeout(() => t.assert.ok(true), 5);
  });
}
if (parseInt(process.versions.node) >= 24) {
  test('fails as expected', { expectFailure: true }, boom);
  test('fails in another way than expected', { expectFailure: /bang/ }, boom);
  test.expectFailure('does not fail as expected', () => {});
}
