'use strict';

console.log('start');
setTimeout(() => {
  console.log('timeout');
  setImmediate(() => console.log('immediate from the timeout'));
}, 0);
setImmediate(() => console.log('immediate'));
process.nextTick(() => console.log('tick'));
