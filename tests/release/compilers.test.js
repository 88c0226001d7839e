'use strict';
// OTHER_LOOPSIM names a build by another compiler. It must give the same bytes as LOOPSIM.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { binary, execute, root } = require('../e2e/harness.js');

const other = process.env.OTHER_LOOPSIM;
assert.ok(other, 'OTHER_LOOPSIM is not set');

const commands = [
  ['run'],
  ['run', '--seed', '7', '--format', 'json'],
  ['run', '--seed', '8', '--format', 'perfetto'],
  ['explore', '--seeds', '2000'],
  ['explore', '--seeds', '2000', '--node', 'all', '--format', 'html'],
];

/** Reports repeat the name by which loopsim was started, so both builds get the same. */
const launch = (build, args) => execute('bash', ['-c', 'exec -a loopsim "$@"', '-', build, ...args]);

for (const top of ['scenarios', 'tests/conformance/articles']) {
  const names = fs.readdirSync(path.join(root, top)).filter((name) => /\.m?js(on)?$/.test(name));
  assert.ok(names.length > 5);
  for (const name of names.filter((each) => each !== 'recorded.json')) {
    test(`${top}/${name}`, () => {
      for (const command of commands) {
        const args = [...command, `${top}/${name}`];
        const ours = launch(binary, args);
        assert.notEqual(ours.stdout, '', ours.stderr);
        assert.deepEqual(launch(other, args), ours, args.join(' '));
      }
    });
  }
}
