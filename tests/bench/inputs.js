'use strict';

// The inputs that rows share. The generated ones are the same on every run.

const fs = require('node:fs');
const path = require('node:path');
const { root, save } = require('./measure.js');

/** Lifts the default limit, which is there to stop endless runs. */
const unlimited = ['--max-callbacks', 1e12];

/** @type {(name: string) => string} */
const program = (name) => path.join(__dirname, 'programs', name);

/** @type {(folder: string, pattern: RegExp) => string[]} Matches paths from `folder`, which is in the checkout. */
const filesIn = (folder, pattern) =>
  fs
    .readdirSync(path.join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => pattern.test(name))
    .sort()
    .map((name) => path.join(root, folder, name));

const examples = () => filesIn('scenarios', /^[^/]+\.json$/);

/** The same as programs/small.js. */
const smallScenario = () =>
  save('small.json', {
    main: [
      'start',
      { op: 'setTimeout', ms: 0, then: ['timeout', { op: 'setImmediate', then: ['immediate from the timeout'] }] },
      { op: 'setImmediate', then: ['immediate'] },
      { op: 'nextTick', then: ['tick'] },
    ],
  });

/**
 * Timers with periods drawn from 1 to 1,000 ms, which all stop at about the time when `events` have fired.
 * @type {(timers: number, events: number) => {scenario: string, forPeers: string}}
 */
function intervals(timers, events) {
  let state = 1;
  const periods = Array.from({ length: timers }, () => 1 + ((state = (state * 48271) % 2147483647) % 1000));
  const horizon = events / periods.reduce((rate, ms) => rate + 1 / ms, 0);
  const main = periods.map((ms) => ({ op: 'setInterval', ms, times: Math.floor(horizon / ms) }));
  const missing = events - main.reduce((sum, { times }) => sum + times, 0);
  for (const step of main.slice(0, missing)) step.times++;
  return {
    scenario: save(`intervals-${timers}-${events}.json`, { main }),
    forPeers: main.map(({ ms, times }) => `${ms} ${times}\n`).join(''),
  };
}

/**
 * Steps of every queue, each with its own line to print. A timer and an immediate race once, at the start.
 * @type {(steps: number) => (string | object)[]}
 */
function mixedSteps(steps) {
  const ops = ['nextTick', 'promise', 'queueMicrotask', 'setImmediate'];
  const rest = Array.from({ length: steps / 2 - 3 }, (_, index) => ({
    op: ops[index % ops.length],
    then: [`line ${index} of a scenario that is as long as its steps are many`],
  }));
  return [
    { op: 'setTimeout', ms: 0, then: ['timeout'] },
    { op: 'setImmediate', then: ['immediate'] },
    { op: 'setTimeout', ms: 1000, then: rest },
    'main ends',
  ];
}

module.exports = { unlimited, program, filesIn, examples, smallScenario, intervals, mixedSteps };
