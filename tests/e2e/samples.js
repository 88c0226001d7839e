'use strict';
// Small inputs that the tests of the command line share.

/** @type {(op: string, ...then: unknown[]) => object} */
const queue = (op, ...then) => ({ op, then });

/** @type {(ms: number, ...then: unknown[]) => object} */
const timer = (ms, ...then) => ({ op: 'setTimeout', ms, then });

const race = { main: [timer(0, 'timeout'), queue('setImmediate', 'immediate')] };

module.exports = {
  queue,
  timer,
  race,
  raceProgram: "setTimeout(() => console.log('timeout'));\nsetImmediate(() => console.log('immediate'));\n",
  bothOrders: ['immediate\ntimeout\n', 'timeout\nimmediate\n'],
  ordered: { main: ['start', queue('nextTick', 'tick'), timer(100, 'timer')] },
  /** Node 10 runs the tick after both immediates. */
  byVersion: { main: [queue('setImmediate', 'a', queue('nextTick', 'tick')), queue('setImmediate', 'b')] },
  endless: { main: [{ op: 'setInterval', ms: 10, then: ['beat'] }] },
  /** @type {(times: number) => object} */
  beats: (times) => ({ main: [{ op: 'setInterval', ms: 1, times, then: ['beat'] }] }),
  /** More seeds than any machine runs before a test interrupts it. */
  endlessSeeds: ['--seeds', '9000000000000'],
};
