// mkstemp in all forms, where Node has it, and statfs.
'use strict';

const fs = require('node:fs');
const { promisify } = require('node:util');
const show = require('./show.js');

const getForms = (name) => [fs[`${name}Sync`], promisify(fs[name]), fs.promises[name]];

async function describeTemporaryFile({ path, fd, handle }) {
  fs.writeSync(fd ?? handle.fd, 'text');
  await (handle ? handle.close() : fs.closeSync(fd));
  return [Buffer.isBuffer(path), `${path}`, fs.statSync(path), fs.readFileSync(path, 'utf8')];
}

(async () => {
  for (const statfs of getForms('statfs')) {
    for (const bigint of [false, true]) {
      await show('statfs', async () =>
        Object.entries(await statfs('.', { bigint })).map(([key, value]) => [key, typeof value]),
      );
    }
    await show('statfs of a missing path', () => statfs('missing'));
  }
  for (const mkstemp of fs.mkstemp ? getForms('mkstemp') : []) {
    for (const args of [['tmp-'], ['tmp-', 'buffer'], [Buffer.from('tmp-')], ['missing/tmp-']]) {
      await show('mkstemp', async () => describeTemporaryFile(await mkstemp(...args)));
    }
  }
})();
