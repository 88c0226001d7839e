// Also reports which of a tick and a promise runs first after the body of the entry module.
import { createRequire } from 'node:module';

/** @type {string[]} */
const order = [];
process.nextTick(() => order.push('tick'));
Promise.resolve().then(() => order.push('promise'));
setImmediate(async () => {
  const [imported, required] = [await import('node:fs'), createRequire(import.meta.url)('node:fs')];
  if (imported.default === required) console.log(`ok ${order[0]}`);
});
