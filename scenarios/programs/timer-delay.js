// A timer's delay is a minimum. Here a read takes 95 ms and its callback works for 10, so a 100 ms timer waits 105:
//   loopsim run scenarios/programs/timer-delay.js --disk-latency 95
'use strict';

const fs = require('node:fs');

const scheduled = Date.now();

setTimeout(function timer() {
  console.log(`${Date.now() - scheduled} ms have passed since the timer was set`);
}, 100);

fs.readFile(__filename, function afterRead() {
  const start = Date.now();
  while (Date.now() - start < 10);
});
