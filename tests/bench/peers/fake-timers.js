'use strict';

// Runs a program again and again in this process, each time on a new fake clock. It is compiled once, and warmed up.

const fs = require('node:fs');
const { createClock } = require('@sinonjs/fake-timers');
const { report } = require('./report.js');

const [file, runs] = [process.argv[2], Number(process.argv[3])];
const program = new Function('setTimeout', 'setImmediate', 'process', 'console', fs.readFileSync(file, 'utf8'));

/** @type {(times: number) => number} Returns how many lines were printed. */
function repeat(times) {
  let lines = 0;
  const counter = { log: () => lines++ };
  for (let run = 0; run < times; run++) {
    const clock = createClock();
    program(clock.setTimeout, clock.setImmediate, { nextTick: clock.nextTick }, counter);
    clock.runAll();
  }
  return lines;
}

repeat(runs / 4);
report(() => repeat(runs));
