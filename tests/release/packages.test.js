'use strict';
// Tries what `./dev package` left in build/dist, outside the checkout.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { execute, expectExit, folder, loopsim, root, shell } = require('../e2e/harness.js');

const race = "setTimeout(() => console.log('timeout'));\nsetImmediate(() => console.log('immediate'));\n";
const version = loopsim(['--version']).stdout;

/** @param {string} ending */
function packageFile(ending) {
  const names = fs.readdirSync(path.join(root, 'build/dist')).filter((name) => name.endsWith(ending));
  assert.equal(names.length, 1);
  return path.join(root, 'build/dist', names[0]);
}

test('the .deb holds a binary that needs only the C library, and its documents', () => {
  const cwd = folder({ 'x.js': race });
  expectExit(execute('dpkg-deb', ['--extract', packageFile('.deb'), 'top'], { cwd }), 0);
  assert.equal(`loopsim ${execute('dpkg-deb', ['--field', packageFile('.deb'), 'Version']).stdout}`, version);
  const installed = path.join(cwd, 'top/usr/bin/loopsim');
  expectExit(execute(installed, ['explore', 'x.js'], { cwd }), 0, /2 orders/);
  assert.doesNotMatch(execute('ldd', [installed]).stdout, /boost|stdc\+\+|libgcc/);

  const documents = {
    manual: 'man/man1/loopsim.1.gz',
    schema: 'loopsim/scenario.schema.json',
    bash: 'bash-completion/completions/loopsim.bash',
    zsh: 'zsh/vendor-completions/_loopsim',
    fish: 'fish/vendor_completions.d/loopsim.fish',
  };
  for (const [name, file] of Object.entries(documents)) {
    const { stdout } = execute('zcat', ['--force', `top/usr/share/${file}`], { cwd });
    assert.equal(stdout, loopsim(['print', name]).stdout, file);
  }
});

test('after npm install -D of the tarball, npx loopsim explores, and its replay commands work', () => {
  const cwd = folder({ 'package.json': { name: 'user', private: true }, 'x.js': race });
  const launch = { cwd, env: { npm_config_offline: 'true', npm_config_cache: folder() } };
  expectExit(execute('npm', ['install', '-D', '--no-audit', packageFile('.tgz')], launch), 0);
  assert.equal(shell('npx loopsim --version', launch).stdout, version);
  const explored = shell('npx loopsim explore x.js', launch);
  expectExit(explored, 0, /2 orders/);
  expectExit(shell(/npx loopsim run (.*\\\n)*.*/.exec(explored.stdout)[0], launch), 0, /immediate/);
  assert.ok(fs.existsSync(path.join(cwd, 'node_modules/loopsim/scenario.schema.json')));
});
