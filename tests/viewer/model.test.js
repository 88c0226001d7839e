'use strict';
// The viewer's reading of real traces, with no browser: what it shows must agree with what then happens.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { report, root } = require('../e2e/harness.js');

const load = (name) => import(`../../sim/report/viewer/${name}.js`);

/** @param {string} top */
const inputsIn = (top) =>
  fs
    .readdirSync(path.join(root, top))
    .filter((name) => /\.(json|m?js)$/.test(name) && name !== 'recorded.json')
    .map((name) => path.join(top, name));

function checkQueues(run, queues) {
  for (const step of run.callbackSteps) {
    const callback = run.callbackAt(step);
    const task = run.tasks[callback.id];
    if (callback.resumed || !task.queue || Math.min(task.queued, task.ready) > step) continue;
    const { first } = queues.at(task.queue, step - 1, Infinity);
    // Timers of different delays are in different lists, so the one that is due first need not run first.
    assert.ok(task.kind === 'timer' ? first.includes(task) : first[0] === task, `step ${step} runs what was not next`);
    assert.ok(!queues.at(task.queue, step, Infinity).first.includes(task), `step ${step} leaves its task waiting`);
    assert.ok((run.causeOf(callback) ?? 0) < step, `step ${step} comes before its cause`);
  }
}

function checkLanes(lanes, axis) {
  for (const { name, size, start, end, bar } of lanes) {
    for (let index = 0; index < size; index++) {
      assert.ok(start(index) <= end(index) && end(index) <= axis.width + 1e-6, `${name} ${index} is misplaced`);
      assert.ok(index === 0 || end(index - 1) <= end(index), `${name} ${index} is out of order`);
      assert.doesNotMatch(bar(index).title, /NaN|undefined/);
    }
  }
}

for (const top of ['scenarios', 'tests/conformance/articles', 'tests/conformance/races']) {
  test(`the queues, sentences and lanes of ${top} agree with their traces`, async () => {
    const modules = await Promise.all(['run', 'queues', 'narration', 'axis', 'lanes'].map(load));
    const { Run, Queues, narrate, Axis, lanesOf } = Object.assign({}, ...modules);
    const inputs = inputsIn(top);
    assert.ok(inputs.length > 0);
    for (const [seed, input] of inputs.entries()) {
      const trace = report(['run', input, '--seed', String(seed + 1)]);
      const run = new Run(trace, trace.profile);
      const queues = new Queues(run);
      try {
        checkQueues(run, queues);
        assert.equal(run.prints.map(({ text }) => text).join(''), trace.stdout);
        for (const index of run.steps.keys())
          assert.doesNotMatch(narrate({ run, queues, index }).replace(/“.*”/, ''), /NaN|undefined/);
        for (const axis of [new Axis(run, true), new Axis(run, false)]) checkLanes(lanesOf(run, axis), axis);
      } catch (error) {
        throw new Error(`${input} with seed ${seed + 1}`, { cause: error });
      }
    }
  });
}

test('on the elastic axis a callback that takes no time and a wait of 100 ms are both legible', async () => {
  const [{ Run }, { Axis }, { lanesOf }] = await Promise.all(['run', 'axis', 'lanes'].map(load));
  const trace = report(['run', '-'], { input: JSON.stringify({ main: [{ op: 'setTimeout', ms: 100, then: [] }] }) });
  const run = new Run(trace, trace.profile);
  const [, main, poll] = lanesOf(run, new Axis(run, true));
  const [callback, wait] = [main.end(1) - main.start(1), poll.end(0) - poll.start(0)];
  assert.ok(callback >= 50 && wait > 2 * callback && wait < 400, `${callback} and ${wait} pixels`);
});
