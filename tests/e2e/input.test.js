'use strict';
// Odd names and odd text, through every kind of report.

const assert = require('node:assert/strict');
const { isUtf8 } = require('node:buffer');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { expectExit, folder, loopsim, report } = require('./harness.js');

test('an ending in capitals is the same ending', () => {
  const cwd = folder({ 'A.JSON': { main: ['scenario'] }, 'B.JS': "console.log('program');" });
  assert.equal(report(['run', 'A.JSON'], { cwd }).stdout, 'scenario\n');
  assert.equal(report(['run', 'B.JS'], { cwd }).stdout, 'program\n');
  expectExit(loopsim(['check', '.', '--update', '--seeds', '1'], { cwd }), 0, /2 updated/);
});

const odd = '\x1b[2J\x07\r\u009b';
const inputs = {
  [`s${odd}.json`]: {
    name: odd,
    main: [
      { op: 'setTimeout', then: [odd, { op: 'throw', message: odd }] },
      { op: 'setImmediate', then: [`${odd}\0`] },
    ],
    expect: [{ outputs: [[odd]] }],
  },
  [`p${odd}.js`]: `
    const odd = ${JSON.stringify(odd)};
    const named = { [odd]() { throw new Error(odd + '\\ud800'); } };
    setTimeout(named[odd]);
    setImmediate(() => process.stdout.write(Buffer.from([0xff, 0x1b, 0, 0xc3, 0xed, 0xa0, 0x80, 0xe2])));`,
};
const formats = {
  run: ['text', 'json', 'html', 'perfetto'],
  explore: ['text', 'json', 'html'],
  check: ['text', 'json', 'junit'],
};

for (const [name, content] of Object.entries(inputs)) {
  test(`every report on a ${path.extname(name)} file is UTF-8 with no control characters`, () => {
    const cwd = folder({ [name]: content });
    for (const [command, own] of Object.entries(formats)) {
      const options = { run: [], explore: ['--seeds=2'], check: ['--seeds=2', '--update', '--one-outcome'] }[command];
      for (const format of own) {
        const { code, stderr } = loopsim([command, name, ...options, '--format', format, '-o', 'out'], { cwd });
        const bytes = fs.readFileSync(path.join(cwd, 'out'));
        // A page is not for a terminal, and carries the program's source as it is.
        const control = /(?!\n)\p{Cc}/u.exec((format === 'html' ? '' : bytes) + stderr)?.[0];
        assert.deepEqual([command, format, code, isUtf8(bytes), control], [command, format, 1, true, undefined]);
        if (format === 'json' || format === 'perfetto') JSON.parse(bytes.toString());
      }
    }
  });
}
