'use strict';
// Follows the README and docs/ as a reader would: saves their files, runs their commands and follows their links.
// The pages show the output of Node 26, so this test is in the suite `docs`, which CI runs on no other runtime.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { binary, execute, expectExit, explore, folder, loopsim, outputs, root, shell } = require('./harness.js');
const { raceProgram } = require('./samples.js');

/** @param {string} file */
const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');

const pages = ['README.md', ...fs.readdirSync(path.join(root, 'docs')).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith('.md'),
);

const flakyTest = `require('node:test').test('saves twice', (t, done) => {
  let isLate = false;
  setTimeout(() => (isLate = true));
  setImmediate(() => done(isLate ? new Error('late') : undefined));
});`;

/** A folder with the files that the pages take for granted. */
function readersFolder() {
  const cwd = folder({
    'app.js': raceProgram,
    'flaky.test.js': flakyTest,
    'test/flaky.test.js': flakyTest,
    'torn-write.bug.js': read('tests/conformance/races/torn-write.bug.js'),
  });
  fs.cpSync(path.join(root, 'scenarios'), path.join(cwd, 'scenarios'), { recursive: true });
  return { cwd, env: { PATH: `${path.dirname(binary)}:${path.dirname(process.execPath)}:/usr/bin:/bin` } };
}

/**
 * @param {string} command
 * @param {string} printed
 * @param {string} shown With "..." for lines that are left out.
 */
function assertShows(command, printed, shown) {
  // Past its verdict, a report on real runs differs from one time to the next.
  if (command.startsWith('loopsim confirm')) shown = `${shown.split('\n')[0]}\n...`;
  const parts = shown.split(/^\.\.\.$/m).map((part) => RegExp.escape(part.trim()));
  const matches = new RegExp(`^${parts.join('.*')}$`, 's').test(printed.trim());
  assert.ok(matches, `The page shows:\n$ ${command}\n${shown}\nThe command prints:\n${printed}`);
}

for (const page of pages.filter((name) => read(name).includes('```console'))) {
  test(`the sessions in ${page} print what it shows`, () => {
    const launch = readersFolder();
    let last;
    for (const [, file, block] of read(page).matchAll(/^(?:`(.*)`:\n\n```js|```console)\n([^]*?)^```$/gm)) {
      if (file) fs.writeFileSync(path.join(launch.cwd, file), block);
      for (const [, command, shown] of file ? [] : block.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
        if (command === 'echo $?') {
          assert.equal(last.code, Number(shown));
          continue;
        }
        last = shell(command, launch);
        assertShows(command, last.stdout, shown);
      }
    }
    assert.ok(last, 'no command was found');
  });
}

test('each other command on a sample file works, and only the flaky test is a finding', () => {
  let count = 0;
  for (const page of pages) {
    const launch = readersFolder();
    const lines = [...read(page).matchAll(/^loopsim \w+ (?:\S+\.js|test ).*|(?<=`)loopsim \w+ \S+\.js[^`]*/gm)];
    for (const [line] of lines) {
      const isFinding = /^loopsim (explore|check) (flaky|test)/.test(line);
      expectExit(shell(line, launch), isFinding ? 1 : 0);
    }
    count += lines.length;
  }
  assert.ok(count >= 20, `only ${count} commands were found`);
});

/** @param {string} page */
const firstScript = (page) => /^```js\n([^]*?)^```$/m.exec(read(page))[1];

test('the program in docs/files.md has the outcomes that it names', () => {
  assert.deepEqual(outputs(explore(firstScript('docs/files.md'))), ['SHORT\n', 'SHORTtext\n', 'long text\n']);
});

test('the test in docs/development.md passes', () => {
  const source = firstScript('docs/development.md');
  expectExit(execute(process.execPath, ['-e', source], { cwd: __dirname }), 0, /pass 1/);
});

test('docs/traces.md names every key of a trace, a report and a comparison', () => {
  const words = new Set(read('docs/traces.md').match(/\w+/g));
  const unnamed = new Set();
  for (const line of [
    'run scenarios/every-phase.json --seed 3',
    'run scenarios/endless/interval-never-cleared.json --max-callbacks 9',
    'explore scenarios/lost-update.json',
    'explore scenarios/unhandled-rejection.json --node 10,24',
  ]) {
    JSON.parse(loopsim([...line.split(' '), '--format', 'json']).stdout, (key, value) => {
      if (/^\D/.test(key) && !words.has(key)) unnamed.add(key);
      return value;
    });
  }
  assert.deepEqual([...unnamed], []);
});

test('each link within the project leads to a file, and to a heading if it names one', () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/^#+ |[^\w -]/g, '')
      .replaceAll(' ', '-');
  for (const page of pages) {
    for (const [link, file, anchor] of read(page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g)) {
      const target = file ? path.join(path.dirname(page), file) : page;
      assert.ok(fs.existsSync(path.join(root, target)), `${page}: ${link}`);
      if (anchor)
        assert.ok(
          read(target)
            .match(/^#+ .*/gm)
            .map(anchorOf)
            .includes(anchor),
          `${page}: ${link}`,
        );
    }
  }
});
