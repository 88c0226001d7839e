// Each probe prints only "ok" if the driver controls its area on this release of Node.
'use strict';

const assert = require('node:assert');

/** @type {string[]} */
const order = [];
const interval = setInterval(() => order.push('interval') > 4 && clearInterval(interval), 1000);
clearTimeout(setTimeout(() => order.push('cleared'), 1));
setTimeout(() => order.push('unreferenced'), 9000).unref();
setImmediate(() => order.push('immediate'));
Promise.resolve().then(() => order.push('promise'));
process.nextTick(() => order.push('tick'));
process.on('exit', () => {
  assert.deepStrictEqual(order, ['tick', 'promise', 'immediate', 'interval', 'interval']);
  console.log('ok');
});
