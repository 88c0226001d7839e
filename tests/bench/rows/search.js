'use strict';

// How the search scales.

const assert = require('node:assert/strict');
const path = require('node:path');
const { examples } = require('../inputs.js');
const { loopsim, peakMemory, save, time } = require('../measure.js');
const { atMost, duration, megabytes, under } = require('../table.js');

/** @type {(file: string, ...options: (string | number)[]) => import('../measure.js').Command} */
const search = (file, ...options) => loopsim('explore', file, '--seeds', 0, '--format', 'json', ...options);

/** @type {(command: import('../measure.js').Command, outcomes: number) => number} */
function timeComplete(command, outcomes) {
  const { seconds, output } = time(command, { keep: true });
  const report = JSON.parse(output);
  assert.deepEqual([report.complete, report.outcomes.length], [true, outcomes]);
  return seconds;
}

/** @type {(count: number) => string} */
const reads = (count) =>
  save(`reads-${count}.json`, {
    // Here each call makes several trips to the pool.
    node: 24,
    main: Array.from({ length: count }, (_, index) => ({ op: 'readFile', then: [`read ${index}`] })),
  });

/** After I/O the immediates come first, and timers of one duration keep their order. */
function oneOrder() {
  const timers = Array.from({ length: 100 }, (_, index) => ({ op: 'setTimeout', ms: 5, then: [`timer ${index}`] }));
  const immediates = timers.map((_, index) => ({ op: 'setImmediate', then: [`immediate ${index}`] }));
  return save('one-order.json', { main: [{ op: 'stat', then: [...timers, ...immediates] }] });
}

function slowestExample() {
  const all = examples().map((file) => ({ file, ...time(search(file), { codes: [0, 1] }) }));
  const { file, seconds } = all.reduce((worst, each) => (each.seconds > worst.seconds ? each : worst));
  return [{ work: `Search of the slowest example, \`${path.basename(file)}\``, ...under(seconds, 0.05, duration) }];
}

function sizes() {
  const [usual, long] = [50, 50_000].map((stall) => timeComplete(search(reads(6), '--stall', stall), 720));
  return [
    { work: 'Search of 6 `readFile` calls, 720 orders', ...under(usual, 2, duration) },
    {
      work: 'The same with `--stall 50000`',
      ours: duration(long),
      peer: `\`--stall 50\`: ${duration(usual)}`,
      ...atMost(long / usual, 1.2),
    },
    {
      work: 'Search of 200 timers and immediates, one order',
      ...under(timeComplete(search(oneOrder()), 1), 1, duration),
    },
  ];
}

function memory() {
  const bytes = peakMemory(search(reads(40)), [3]);
  return [{ work: 'Memory for 40 `readFile` calls, until a default limit', ...under(bytes, 2 ** 30, megabytes) }];
}

/** @type {import('../table.js').Rows} */
module.exports = { 'search-examples': slowestExample, 'search-sizes': sizes, 'search-memory': memory };
