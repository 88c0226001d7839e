// The self-test also checks that nothing has appeared on the real disk.
'use strict';

const assert = require('node:assert');
const fs = require('node:fs');

const directory = `${__dirname}/written`;
fs.mkdirSync(directory);
fs.writeFileSync(`${directory}/first`, 'a');
fs.appendFile(`${directory}/first`, 'b', async () => {
  await fs.promises.rename(`${directory}/first`, `${directory}/second`);
  assert.strictEqual(await fs.promises.readFile(`${directory}/second`, 'utf8'), 'ab');
  assert.strictEqual(fs.statSync(`${directory}/second`).size, 2);
  assert.deepStrictEqual(fs.readdirSync(directory), ['second']);
  assert.throws(() => fs.openSync(`${directory}/first`, 'r'), { code: 'ENOENT' });
  console.log('ok');
});
