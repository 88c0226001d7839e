'use strict';

const assert = require('node:assert');

const HOUR_MS = 3_600_000;
const readClocks = () => [
  Date.now(),
  new Date().getTime(),
  performance.now(),
  process.uptime() * 1e3,
  process.hrtime()[0] * 1e3,
  Number(process.hrtime.bigint()) / 1e6,
];

const startTimes = readClocks();
setTimeout(() => {
  const elapsedHours = readClocks().map((time, index) => Math.round((time - startTimes[index]) / HOUR_MS));
  assert.deepStrictEqual(new Set(elapsedHours), new Set([1]));
  console.log('ok');
}, HOUR_MS);
