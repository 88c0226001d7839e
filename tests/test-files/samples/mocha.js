'use strict';
/* global after, afterEach, before, beforeEach, context, describe, it, specify, xit */
// Tests whose result does not depend on timing or on each other. Mocha says what each should give.

const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');

const boom = () => {
  throw new Error('boom');
};

describe('a test', function () {
  it('returns', () => {});
  specify('throws', boom);
  it('resolves', () => sleep(5));
  it('rejects', () => sleep(5).then(boom));
  it('rejects with nothing', () => Promise.reject());
  it('calls back', (done) => void setTimeout(done, 5));
  it('calls back with null', (done) => done(null));
  it('calls back with an error', (done) => void setTimeout(done, 5, new Error('boom')));
  it('calls back with a string', (done) => done('boom'));
  it('calls back twice', (done) => void [done(), done()]);
  it('calls back and returns a promise', (done) => sleep(1).then(() => done()));
  it('throws in a timer', (done) => void setTimeout(() => done(boom()), 5));
  it('never settles', () => new Promise(() => {})).timeout(20);
  it('shortens its timeout', function (done) {
    this.timeout(10);
    setTimeout(done, 400);
  });
  it('blocks past its timeout', function () {
    this.timeout(10);
    for (const start = Date.now(); Date.now() - start < 30;);
  });
  it('is pending');
  it.skip('is skipped', boom);
  xit('is crossed out', boom);
  it('skips itself', function () {
    boom(this.skip());
  });
  it('knows its name', function () {
    assert.equal(this.test.fullTitle(), 'a test knows its name');
  });
});

context('a suite', function () {
  this.timeout(20);
  it('passes its timeout on', () => sleep(400));
  it('has it lifted', () => sleep(30)).timeout(0);
  it('has it in seconds', () => sleep(30)).timeout('5s');
});

describe('retries', function () {
  this.retries(2);
  let [setUps, tries] = [0, 0];
  beforeEach(() => void setUps++);
  it('suffice', () => assert.deepEqual([++tries, setUps], [3, 3]));
  it('run out', boom);
});

describe('hooks', () => {
  const order = [];
  before('with a title', function (done) {
    this.shared = 1;
    setTimeout(() => done(void order.push('outer before')), 1);
  });
  beforeEach(() => sleep(1).then(() => order.push('outer each')));
  afterEach(function () {
    order.push(`outer after ${this.currentTest.state}`);
  });
  after(() => assert.deepEqual(order.slice(4), ['inner after each', 'outer after passed', 'inner after']));
  describe('inner', () => {
    it('run in order', function () {
      assert.deepEqual([this.shared, ...order], [1, 'outer before', 'inner before', 'outer each', 'inner each']);
    });
    before(() => void order.push('inner before'));
    beforeEach(() => void order.push('inner each'));
    afterEach(() => void order.push('inner after each'));
    after(() => void order.push('inner after'));
  });
});
for (const [kind, hook] of Object.entries({ before, beforeEach, afterEach, after })) {
  describe(`a failing ${kind}`, () => {
    hook(boom);
    it('fails its test', () => {});
  });
}
describe('a hook that skips', () => {
  before(function () {
    this.skip();
  });
  it('spares its test', boom);
});
describe.skip('a skipped suite', () => it('is not run', boom));
