'use strict';
// Programs with one outcome, which must be the same under loopsim as in real Node.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { execute, expectExit, folder, loopsim, nodeMajor, run } = require('./harness.js');

const PROGRAMS = [
  'files/prototype.js',
  'files/temporary.js',
  'files/trees.js',
  'network/addresses.js',
  'network/full_batch.js',
  'network/pending_read.js',
  // Node 20 aborts on an invalid descriptor.
  ...(nodeMajor > 20 ? ['files/arguments.js'] : []),
];

for (const program of PROGRAMS) {
  test(`${program} prints what it does in Node, and writes no real file`, () => {
    const file = path.join(__dirname, program);
    const real = execute(process.execPath, [file], { cwd: folder() });
    expectExit(real, 0);

    const cwd = folder();
    const simulated = loopsim(['run', file, '--format', 'stdout'], { cwd });
    assert.deepEqual(simulated.stdout.split('\n'), real.stdout.split('\n'));
    expectExit(simulated, 0);
    assert.deepEqual(fs.readdirSync(cwd), []);
  });
}

for (const file of ['/dev/null', '.', 'empty', 'large', 'missing']) {
  for (const api of ['fs', 'fs.promises']) {
    test(`${api}.readFile('${file}') makes as many trips as Node makes requests`, () => {
      const source = `const fs = require('node:fs');
        fs.writeFileSync('empty', '');
        fs.writeFileSync('large', Buffer.alloc(600_000));
        const print = (result) => console.log(result?.message);
        ${api === 'fs' ? `fs.readFile('${file}', print)` : `fs.promises.readFile('${file}').then(print, print)`};`;
      const counter = `let count = 0;
        require('node:async_hooks')
          .createHook({ init: (_, type) => (count += /^FSREQ|^FILEHANDLECLOSE/.test(type)) }).enable();
        process.on('exit', () => console.log(count));`;
      const real = execute(process.execPath, ['app.js'], { cwd: folder({ 'app.js': counter + source }) });
      const trace = run(source);
      const tripCount = trace.phases.flatMap((phase) => phase.trips ?? []).length;
      assert.equal(`${trace.stdout}${tripCount}\n`, real.stdout);
    });
  }
}
