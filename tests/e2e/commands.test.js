'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { execute, expectExit, folder, loopsim, outputs, report, shell } = require('./harness.js');
const { bothOrders, byVersion, endless, endlessSeeds, ordered, race, raceProgram, timer } = require('./samples.js');

const cwd = folder({
  'race.json': race,
  'ordered.json': ordered,
  'version.json': byVersion,
  'old.json': { ...byVersion, node: 10 },
  'endless.json': endless,
  'reads.json': { main: [{ op: 'readFile', then: ['read'] }, timer(500, 'timer')] },
  "it's ünï cödé/a b.js": `console.log(process.argv.slice(2).join('|'));\n${raceProgram}`,
  'fails.js': "setTimeout(() => { throw new Error('late'); });",
  'random.js': 'console.log(Math.random());',
  'pool.js': `const { pbkdf2 } = require('crypto');
    pbkdf2('a', 'b', 1, 8, 'sha1', () => console.log(1));
    pbkdf2('a', 'b', 1, 8, 'sha1', () => console.log(2));`,
});
const json = (...args) => report(args, { cwd });
const text = (...args) => loopsim(args, { cwd });

test('a scenario runs from a file or standard input, with no Node installed', () => {
  const env = { PATH: folder() };
  assert.equal(report(['run', 'ordered.json'], { cwd, env }).stdout, 'start\ntick\ntimer\n');
  assert.equal(report(['run', '-'], { env, input: JSON.stringify(ordered) }).stdout, 'start\ntick\ntimer\n');
  expectExit(loopsim(['run', '-'], { input: '{' }), 2, /<stdin>:1:/);
});

test('--format stdout gives what the program prints, and tells of a failure or a limit apart from it', () => {
  const printed = (...args) => text('run', ...args, '--format', 'stdout');
  assert.equal(printed('ordered.json').stdout, 'start\ntick\ntimer\n');
  for (const { stdout, schedule } of json('explore', 'race.json').outcomes) {
    assert.equal(printed('race.json', '--schedule', schedule).stdout, stdout);
  }
  expectExit(printed('fails.js'), 1, /^loopsim: the run failed with Error: late\n$/);
  expectExit(printed('endless.json'), 3, /loopsim: the run stopped at the limit/);
});

test('--format stdout keeps control characters for a pipe, and shows them on a terminal', () => {
  const here = { cwd: folder({ 'a.json': { main: ['\x1b[2Jgone'] } }) };
  const command = '"$LOOPSIM" run a.json --format stdout';
  assert.equal(shell(command, here).stdout, '\x1b[2Jgone\n');
  assert.equal(shell(`script -qec '${command}' /dev/null`, here).stdout, '\\x1b[2Jgone\r\n');
});

test('the seed and the schedule of each outcome replay it', () => {
  const explored = json('explore', 'race.json');
  assert.deepEqual([outputs(explored), explored.seeds, explored.complete], [bothOrders, 10_000, true]);
  for (const { stdout, seed, schedule } of explored.outcomes) {
    assert.equal(json('run', 'race.json', '--seed', String(seed)).stdout, stdout);
    assert.equal(json('run', 'race.json', '--schedule', schedule).stdout, stdout);
    expectExit(text('run', 'race.json', '--schedule', schedule, '--seed', '1'), 2, /only one/);
  }
});

test('a schedule replays with the white space that copying it adds', () => {
  const launch = { input: JSON.stringify(race) };
  const { schedule, stdout } = report(['explore', '-'], launch).outcomes[1];
  const copied = ` ${schedule.slice(0, 9)}\r\n  ${schedule.slice(9)}\r`;
  assert.equal(report(['run', '-', '--schedule', copied], launch).stdout, stdout);
});

test('a printed replay command carries odd paths, options and arguments through a shell', () => {
  const args = ["it's ünï cödé/a b.js", '--pool-size', '2', '--', '--seed', '$HOME `x`', ''];
  const { outcomes } = json('explore', ...args);
  assert.equal(outcomes.length, 2);
  for (const { replay, stdout } of outcomes) {
    assert.ok(stdout.startsWith('--seed|$HOME `x`|\n'));
    const replayed = shell(`loopsim() { "$LOOPSIM" "$1" --format json "\${@:2}"; }; ${replay}`, { cwd });
    assert.deepEqual([JSON.parse(replayed.stdout).stdout, JSON.parse(replayed.stdout).pool_size], [stdout, 2]);
  }
});

test('--node goes before the scenario, and a schedule keeps its version', () => {
  const old = json('run', 'old.json');
  assert.equal(old.stdout, 'a\nb\ntick\n');
  assert.equal(json('run', 'old.json', '--node', '24').stdout, 'a\ntick\nb\n');
  const { schedule } = json('run', 'version.json', '--node', '10');
  assert.equal(json('run', 'version.json', '--schedule', schedule).stdout, old.stdout);
});

test('a version with no profile gets the nearest, with a notice', () => {
  const { stdout, stderr } = text('run', 'race.json', '--node', '99', '--format', 'json');
  assert.equal(JSON.parse(stdout).profile.node, 26);
  assert.match(stderr, /Node 99 .* Node 26/);
});

test('a list of versions, or all, is compared', () => {
  const nodes = (list) => json('explore', 'version.json', '--node', list).versions.map((each) => each.profile.node);
  assert.deepEqual(nodes('10,24,24'), [10, 24]);
  assert.deepEqual(nodes('all'), [10, 18, 20, 22, 24, 26]);
});

test('exit codes tell harmless orders from findings and limits', () => {
  expectExit(text('explore', 'race.json'), 0);
  expectExit(text('explore', 'race.json', '--no-search'), 0);
  expectExit(text('explore', 'race.json', '--one-outcome'), 1);
  expectExit(text('explore', 'ordered.json', '--one-outcome'), 0);
  expectExit(text('explore', 'race.json', '--max-states', '1'), 3);
  expectExit(text('explore', 'race.json', '--max-outcomes', '1'), 3);
  expectExit(text('explore', 'endless.json', '--max-callbacks', '100'), 3, /100 callbacks/);
  expectExit(text('explore', 'fails.js'), 1, /late/);
  expectExit(text('run', 'fails.js'), 1, /late/);
});

test('each limit on a run can be set, and keeps the trace so far', () => {
  for (const limit of ['--max-callbacks=4', '--max-output=16', '--max-time=35']) {
    const { code, stdout } = json('run', 'endless.json', limit);
    assert.deepEqual([limit, code], [limit, 3]);
    assert.match(stdout, /^(beat\n){3,4}$/);
  }
  assert.equal(json('run', 'race.json', '--max-pending', '1').code, 3);
  const top = folder({ 'spin.js': 'for (;;);' });
  expectExit(loopsim(['run', 'spin.js', '--max-hang', '1'], { cwd: top }), 3);
});

test('options set the disk, the pool and the random values', () => {
  assert.equal(json('run', 'reads.json').stdout, 'read\ntimer\n');
  assert.equal(json('run', 'reads.json', '--disk-latency', '900').stdout, 'timer\nread\n');
  assert.equal(json('explore', 'reads.json', '--disk-latency', '1-900').outcomes.length, 2);
  assert.deepEqual(outputs(json('explore', 'pool.js')), ['1\n2\n', '2\n1\n']);
  assert.deepEqual(outputs(json('explore', 'pool.js', '--pool-size', '1')), ['1\n2\n']);
  const random = (seed) => json('run', 'random.js', '--random-seed', seed).stdout;
  assert.equal(random('5'), random('5'));
  assert.notEqual(random('5'), random('6'));
});

test('-o writes what standard output would get, in each format', () => {
  const formats = { run: ['text', 'json', 'html', 'perfetto', 'stdout'], explore: ['text', 'json', 'html'] };
  for (const [command, names] of Object.entries(formats)) {
    const reports = names.map((format) => {
      const file = path.join(folder(), 'out');
      assert.equal(text(command, 'race.json', '--format', format, '-o', file).stdout, '');
      assert.equal(fs.readFileSync(file, 'utf8'), text(command, 'race.json', '--format', format).stdout);
      return fs.readFileSync(file, 'utf8');
    });
    assert.equal(new Set(reports).size, names.length);
  }
});

test('a translation runs on real Node', () => {
  const top = folder({ 'app.js': text('translate', 'ordered.json').stdout });
  assert.equal(execute(process.execPath, ['app.js'], { cwd: top }).stdout, 'start\ntick\ntimer\n');
});

test('the schema is JSON', () => {
  assert.deepEqual(JSON.parse(text('print', 'schema').stdout).required, ['main']);
});

test('colour needs a terminal, and NO_COLOR turns it off', () => {
  const onTerminal = (env) => shell(`script -qec '"$LOOPSIM" explore race.json' /dev/null`, { cwd, env }).stdout;
  const hasColour = (output) => output.includes('\x1b[0m');
  assert.ok(hasColour(onTerminal({})));
  assert.ok(hasColour(onTerminal({ NO_COLOR: '' })));
  assert.ok(!hasColour(onTerminal({ NO_COLOR: '1' })));
  assert.ok(!hasColour(text('explore', 'race.json').stdout));
});

test('a terminal shows progress, and Ctrl-C there prints what was found', () => {
  for (const input of ['race.json', 'pool.js']) {
    const typist = `until grep -Eqs 'Ctrl-C|Script done' "$SCREEN"; do sleep 0.05; done; printf '\\003'`;
    const terminal = `script -qefc 'exec "$LOOPSIM" explore ${input} ${endlessSeeds.join(' ')}' "$SCREEN"`;
    const env = { SCREEN: path.join(folder(), 'screen'), NO_COLOR: '1' };
    expectExit(shell(`(${typist}) | ${terminal}`, { cwd, env }), 3, /seeds.*Ctrl-C stops/, /interrupt/);
  }
});
