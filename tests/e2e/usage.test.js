'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { expectExit, folder, loopsim, root, shell } = require('./harness.js');
const { race, raceProgram } = require('./samples.js');

const passingTest = "require('node:test').test('passes', () => {});";
const cwd = folder({
  'a.test.js': passingTest,
  'race.json': race,
  'app.js': raceProgram,
  'notes.txt': 'text',
  'bad.json': '{\n "main": [1]}',
});
const commands = [...loopsim(['--help']).stdout.matchAll(/^ {2}([a-z]+) [A-Z]/gm)].map((match) => match[1]);
const helpOf = (command) => loopsim([command, '--help']).stdout;
const optionsOf = (command) => [...helpOf(command).matchAll(/^ {2}(?:-., )?(--[a-z-]+)/gm)].map((match) => match[1]);
const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');

test('--version is the newest release in the changelog', () => {
  assert.equal(loopsim(['--version']).stdout, `loopsim ${/^## (\d\S+)/m.exec(read('CHANGELOG.md'))[1]}\n`);
});

test('each command has help that fits 80 columns, with examples', () => {
  for (const command of ['run', 'explore', 'check']) assert.ok(commands.includes(command));
  for (const command of commands) {
    assert.match(helpOf(command), new RegExp(`^Examples:\n.*\n +loopsim ${command} `, 'm'));
    assert.doesNotMatch(helpOf(command), /.{81}/);
    assert.equal(loopsim(['help', command]).stdout, helpOf(command));
  }
});

test('the examples in the help work', () => {
  const top = folder({ 'scenario.json': race, 'app.js': raceProgram, 'test/a.test.js': passingTest });
  for (const command of ['run', 'explore', 'check', 'translate', 'print']) {
    for (const [, line] of helpOf(command).matchAll(/^ {4}loopsim (.*)/gm)) {
      expectExit(shell(`"$LOOPSIM" ${line}`, { cwd: top }), line.includes('--one-outcome') ? 1 : 0);
    }
  }
});

test('the manual page, the completions and docs/commands.md name every option', () => {
  const [manual, zsh, fish] = ['manual', 'zsh', 'fish'].map((name) => loopsim(['print', name]).stdout);
  const docs = read('docs/commands.md');
  for (const option of new Set(commands.flatMap(optionsOf))) {
    assert.ok(manual.includes(option.replaceAll('-', '\\-')), option);
    assert.match(zsh, new RegExp(`${option}=?\\[`));
    assert.ok(fish.includes(`-l ${option.slice(2)} `), option);
    assert.match(docs, new RegExp(`\`${option}[ \`]`));
  }
});

const refusals = [
  ['', /expected a command/],
  ['explor race.json', /did you mean "explore"/],
  ['run', /run needs FILE/],
  ['run race.json app.js', /go after --/],
  ['run race.json --sched x', /no option --sched/],
  ['explore race.json --sedes 3', /did you mean "--seeds"/],
  ['run race.json --update', /run has no option --update/],
  ['run race.json -x', /no option -x/],
  ['run race.json --seed', /--seed.* missing/],
  ['run race.json --seed -1', /--seed: expected a whole number/],
  ['run race.json --seed 1.5', /--seed: expected a whole number/],
  ['run race.json --seed 99999999999999999999', /--seed: expected a whole number/],
  ['run race.json --seed 1 --seed 2', /--seed is given twice/],
  ['run race.json --schedule nonsense', /--schedule: /],
  ['run race.json --format junit', /expected text, json, html, perfetto or stdout/],
  ['run race.json --node 18,24', /run takes one version/],
  ['run race.json --node 18,', /--node: expected a version such as/],
  ['run race.json --pool-size 0', /from 1 to 1024/],
  ['run race.json --disk-latency 9-2', /low end first/],
  ['run race.json -- argument', /only a program takes arguments/],
  ['explore race.json --stall 50ms', /with no unit/],
  ['explore race.json --stall nan', /--stall: expected/],
  ['explore race.json --stall 1e308', /--stall: expected/],
  ['explore race.json --jobs 0', /--jobs: expected/],
  ['explore race.json --no-search=yes', /does not take any arguments/],
  ['explore race.json --seeds 0 --no-search', /nothing to do/],
  ['run missing.json', /cannot read missing.json: No such file/],
  ['run missing.js', /missing.js/],
  ['run .', /Is a directory/],
  ['run notes.txt', /neither a scenario .* nor a program/],
  ['run bad.json', /bad.json:2:11: /],
  ['run app.js --runtime ./no-node', /no-node/],
  ['confirm a.test.js', /is a test file/],
  ['translate app.js', /takes a scenario/],
  ['print shema', /did you mean "schema"/],
];
for (const [line, pattern] of refusals) {
  test(`refuses: loopsim ${line}`, () => {
    const result = loopsim(line.split(' ').filter(Boolean), { cwd });
    expectExit(result, 2, pattern);
    assert.equal(result.stdout, '');
  });
}

test('control characters in an argument do not reach the terminal', () => {
  const { stderr } = loopsim(['run', '\x1b[2J.json']);
  assert.ok(!stderr.includes('\x1b'));
  assert.match(stderr, /\[2J\.json/);
});
