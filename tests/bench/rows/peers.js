'use strict';

// loopsim beside other simulators, and beside Node itself.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { examples, intervals, program, smallScenario, unlimited } = require('../inputs.js');
const { execute, folder, loopsim, median, node, peakMemory, root, time, timePeer } = require('../measure.js');
const { atLeast, atMost, count, duration, figure, megabytes, under } = require('../table.js');

/** @type {(name: string) => string} */
const script = (name) => path.join(__dirname, '../peers', name);
const ns3 = path.join(root, 'build/bench/ns3');
const simulators = {
  'ns-3 (map)': [ns3, 'ns3::MapScheduler'],
  'ns-3 (priority queue)': [ns3, 'ns3::PriorityQueueScheduler'],
  SystemC: [path.join(root, 'build/bench/systemc')],
};

/** @type {(file: string) => number} */
const plainNode = (file) => time(node(file), { runs: 15 }).seconds;

/** @type {(timers: number, events: number) => import('../table.js').Line[]} */
function repeatingTimers(timers, events) {
  const { scenario, forPeers } = intervals(timers, events);
  const ours = time(loopsim('run', scenario, '--format', 'stdout', ...unlimited), { runs: 5 }).seconds;
  const trials = Object.entries(simulators).map(([name, command]) => ({
    name,
    theirs: median([1, 2, 3].map(() => timePeer(command, events, forPeers))),
  }));
  const { name, theirs } = trials.reduce((best, trial) => (trial.theirs < best.theirs ? trial : best));
  /** @type {(seconds: number) => string} */
  const rate = (seconds) => `${figure(events / seconds / 1e6)} M events/s`;
  const work = `${count(timers)} repeating timers, ${count(events)} events`;
  return [{ work, ours: rate(ours), peer: `${name}: ${rate(theirs)}`, ...atLeast(theirs / ours, 2) }];
}

function seeds() {
  const [wanted, fakeRuns, linesInRun] = [1e6, 20_000, 5];
  const small = program('small.js');
  const fake = () => timePeer(node(script('fake-timers.js'), small, fakeRuns), fakeRuns * linesInRun) / fakeRuns;
  const peers = [
    { name: '`node`', seconds: plainNode(small), least: 10_000 },
    { name: 'fake-timers', seconds: median([fake(), fake(), fake()]), least: 10 },
  ];
  return Object.entries({ scenario: smallScenario(), program: small }).flatMap(([kind, file]) => {
    const command = loopsim('explore', file, '--seeds', wanted, '--no-search', '--format', 'json');
    const { seconds, output } = time(command, { keep: true });
    assert.equal(JSON.parse(output).seeds, wanted);
    return peers.map((peer) => ({
      work: `${count(wanted)} seeds of a small ${kind}`,
      ours: `${duration(seconds / wanted)} a seed`,
      peer: `${peer.name}: ${duration(peer.seconds)} a run`,
      ...atLeast((peer.seconds / seconds) * wanted, peer.least),
    }));
  });
}

function orders() {
  const [file, wanted] = [program('orders.js'), 5040];
  const command = loopsim('explore', file, '--seeds', 0, '--pool-size', 7, '--format', 'json');
  const { seconds, output } = time(command, { runs: 7, keep: true });
  assert.equal(JSON.parse(output).outcomes.length, wanted);
  const theirs = plainNode(file);
  return [
    {
      work: `Search and report of a program with ${count(wanted)} orders`,
      ours: `${duration(seconds / wanted)} an order`,
      peer: `\`node\`: ${duration(theirs)} a run`,
      ...atLeast((theirs / seconds) * wanted, 100),
    },
  ];
}

function run() {
  const ours = median(examples().map((file) => time(loopsim('run', file), { codes: [0, 1] }).seconds));
  const theirs = plainNode(program('small.js'));
  const work = '`run` of an example, median';
  return [{ work, ours: duration(ours), peer: `\`node\`: ${duration(theirs)}`, ...atMost(ours / theirs, 0.2) }];
}

function trace() {
  const callbacks = 1e6;
  const command = loopsim('run', intervals(1000, callbacks).scenario, '--format', 'json', ...unlimited);
  const file = path.join(folder, 'trace.json');
  execute([...command, '-o', file]);
  const work = `JSON trace of ${count(callbacks)} callbacks, ${megabytes(fs.statSync(file).size)}`;
  const theirs = timePeer(node('--max-old-space-size=4096', script('stringify.js'), file), callbacks);
  fs.rmSync(file);
  const ours = time(command).seconds;
  return [
    { work, ours: duration(ours), peer: `\`JSON.stringify\`: ${duration(theirs)}`, ...atLeast(theirs / ours, 2) },
    { work: 'Its memory', ...under(peakMemory(command), 50e6, megabytes) },
  ];
}

/** @type {import('../table.js').Rows} */
module.exports = {
  'timers-10': () => repeatingTimers(10, 10e6),
  'timers-1000': () => repeatingTimers(1000, 10e6),
  'timers-100000': () => repeatingTimers(100_000, 10e6),
  seeds,
  orders,
  run,
  trace,
};
