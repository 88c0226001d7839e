'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { expectExit, folder, loopsim, report } = require('./harness.js');
const { beats, bothOrders, byVersion, endless, ordered, queue, race, raceProgram, timer } = require('./samples.js');

/** A folder of inputs, with short ways to work in it. */
function project(files) {
  const cwd = folder(files);
  const read = (name) => fs.readFileSync(path.join(cwd, name), 'utf8');
  const write = (name, content) =>
    fs.writeFileSync(path.join(cwd, name), content.constructor === Object ? JSON.stringify(content) : content);
  const check = (...args) => loopsim(['check', ...args], { cwd });
  const edit = (name, change) => {
    const content = JSON.parse(read(name));
    change(content);
    write(name, content);
  };
  return { cwd, read, write, edit, check, has: (name) => fs.existsSync(path.join(cwd, name)) };
}

/** The same, with its expected results written. */
function pinned(files, ...args) {
  const made = project(files);
  expectExit(made.check('.', '--update', ...args), 0, /updated/);
  return made;
}

test('a missing expectation fails, --update writes it, and a second update changes nothing', () => {
  const { check, read, cwd } = project({ 'scenarios/a.json': race });
  expectExit(check('scenarios'), 1, /reports\/a.json is missing/);
  expectExit(check('scenarios', '--update'), 0, /1 updated/);
  const [{ node, outcomes }] = JSON.parse(read('reports/a.json')).versions;
  assert.deepEqual([node, outcomes.map((outcome) => outcome.stdout)], [26, bothOrders]);
  expectExit(check('scenarios/', 'scenarios/a.json'), 0, /^1 passed, 0 failed$/m);
  expectExit(check('scenarios', '--update'), 0, /^1 passed, 0 failed$/m);
  expectExit(loopsim(['check', 'a.json'], { cwd: path.join(cwd, 'scenarios') }), 0);
});

test('nothing to check is no pass', () => {
  const { check } = project({ 'empty/package.json': {}, 'empty/notes.txt': '', 'a.json': race });
  expectExit(check('empty'), 2, /nothing to check/);
  expectExit(check('a.json', 'nowhere'), 2, /nowhere/);
  expectExit(check('-'), 2, /standard input/);
});

test('--expected names the folder, in which two inputs never share a file', () => {
  const { check, has } = project({ 'a/x.json': race, 'a/x.js': raceProgram, 'b/x.json': ordered });
  expectExit(check('a', '--expected', 'deep/down', '--update'), 0);
  assert.ok(has('deep/down/x.json') && has('deep/down/x.js.json'));
  expectExit(check('a', '--expected', 'deep/down'), 0, /2 passed/);
  expectExit(check('a', 'b', '--expected', 'deep/down'), 2, /would share/);
});

test('the first difference is shown with what led to it', () => {
  const { check, write } = pinned({ 'a.json': ordered });
  write('a.json', { main: ['start', queue('nextTick', 'tick'), timer(100, 'changed')] });
  expectExit(
    check('.'),
    1,
    /in its output/,
    /^ +prints "tick\\n"$/m,
    /- +prints "timer\\n"/,
    /\+ +prints "changed\\n"/,
  );
  write('a.json', { main: ['start', queue('nextTick', 'tick'), timer(101, 'timer')] });
  expectExit(check('.'), 1, /in its time/);
  write('a.json', { main: ['start', queue('promise', 'tick'), timer(100, 'timer')] });
  expectExit(check('.'), 1, /in what runs/);
});

test('a difference deep in a long run or a long line is the part shown', () => {
  const files = { 'long.json': beats(300), 'wide.json': { main: ['é'.repeat(900) + 'old'] } };
  const { check, write } = pinned(files, '--seeds', '10');
  write('long.json', beats(301));
  write('wide.json', { main: ['é'.repeat(900) + 'new'] });
  const result = check('.');
  expectExit(result, 1, /entry 6\d\d/, /éold\\n"/, /énew\\n"/);
  assert.ok(result.stdout.length < 4000);
});

test('every stored fact is compared', () => {
  const { check, read, write, edit } = pinned({ 'a.json': ordered });
  const original = read('reports/a.json');
  const changes = { iteration: 9, phase: 'check', at_ms: 9, end_ms: 9, what: 'x', where: 'x', stdout: 'x', error: 'x' };
  const edits = [
    ...Object.entries(changes).map(([key, value]) => [(version) => (version.trace.at(-1)[key] = value), /trace/]),
    [(version) => version.trace.pop(), /in its length/],
    [(version) => (version.exit_code = 4), /exit code 0, not 4/],
    [(version) => version.outcomes.pop(), /1 new outcome/],
    [(version) => version.outcomes.push({ stdout: 'gone\n', exit_code: 0 }), /1 missing outcome.*\n.*"gone\\n"/],
  ];
  for (const [change, pattern] of edits) {
    write('reports/a.json', original);
    edit('reports/a.json', (content) => change(content.versions[0]));
    expectExit(check('.'), 1, pattern);
  }
  edit('reports/a.json', (content) => (content.versions = []));
  expectExit(check('.'), 1, /expects nothing on Node 26/);
});

test('a new outcome comes with a schedule that replays it', () => {
  const { check, cwd } = pinned({ 'a.json': { main: [timer(40, 'a'), timer(1, 'b')] } }, '--stall', '5');
  const result = check('.', '--stall', '50');
  expectExit(result, 1, /1 new outcome/);
  const [, schedule] = /--schedule (\S+)/.exec(result.stdout);
  assert.equal(report(['run', 'a.json', '--schedule', schedule], { cwd }).stdout, 'a\nb\n');
});

test('options and arguments are stored, and outlast an update', () => {
  const source = `console.log(process.argv[2]); ${raceProgram}`;
  const { check, read } = pinned({ 'a.js': source }, '--node', '18,24', '--no-search', '--seeds', '9', '--', 'word');
  expectExit(check('.'), 0, /Node 18.*24/s);
  expectExit(check('.', '--update'), 0, /1 passed/);
  const { options, args } = JSON.parse(read('reports/a.js.json'));
  assert.deepEqual([options, args], [{ seeds: '9', 'no-search': true, node: '18,24' }, ['word']]);
  expectExit(check('.', '--', 'other'), 1, /"other\\n"/);
  expectExit(check('.', '--node', '20'), 1, /expects nothing on Node 20/);
});

test("a scenario's expectations are judged on each version that they name, and --update cannot bless them", () => {
  const expect = (node) => ({ ...byVersion, expect: [{ node: [node], precedes: ['b', 'tick'] }] });
  const { check, write, read } = pinned({ 'a.json': expect(10) });
  expectExit(check('.'), 0, /Node 10/);
  const before = read('reports/a.json');
  write('a.json', expect(18));
  expectExit(check('.', '--update'), 1, /refuted on Node 18/, /--schedule/);
  assert.equal(read('reports/a.json'), before);
  expectExit(project({ 'a.json': race }).check('.', '--update', '--one-outcome'), 1, /only one is allowed/);
});

test('a failure that is expected passes, and another error does not', () => {
  const { check, write } = pinned({ 'a.js': "setTimeout(() => { throw new Error('known'); });" });
  expectExit(check('.'), 0, /1 failing/);
  write('a.js', "setTimeout(() => { throw new Error('fresh'); });");
  expectExit(check('.'), 1, /in its error/, /fresh/);
});

test('work that a limit cut short is neither stored nor passed', () => {
  const { check, has } = project({ 'a.json': endless });
  expectExit(check('.', '--update', '--max-callbacks', '50'), 3, /50 callbacks/);
  assert.ok(!has('reports'));
  expectExit(pinned({ 'a.json': race }).check('.', '--max-states', '1'), 3, /inconclusive/);
});

test('expected results hold when a project moves, its lines shift or Windows checks it out', () => {
  const source = `setTimeout(() => process.stdout.write(Buffer.from([0xff, 0, 10])));
    setTimeout(() => { throw new Error(__filename); }, 900);`;
  const { cwd, read } = pinned({ 'a.js': source, 'b.json': ordered });
  assert.ok(!read('reports/a.js.json').includes(cwd));
  const fromWindows = (text) => '\uFEFF' + text.replaceAll('\n', '\r\n');
  const moved = project({
    'else where/a.js': fromWindows(`// A comment\n\n${source}`),
    'else where/b.json': fromWindows(JSON.stringify(ordered, null, 2)),
    'else where/reports/a.js.json': fromWindows(read('reports/a.js.json')),
    'else where/reports/b.json': fromWindows(read('reports/b.json')),
  });
  expectExit(moved.check('else where'), 0, /2 passed/);
});

test('a damaged file is refused with the place and the cause, and --update mends it', () => {
  const { check, read, write } = pinned({ 'a.json': ordered });
  const good = read('reports/a.json');
  const damages = [
    [good.slice(0, 200), /./],
    ['', /./],
    [JSON.stringify({ junk: 1, ...JSON.parse(good) }, null, 2), /unknown key/],
    [good.replace('"at_ms":0', '"at_ms":"0ms"'), /number/],
    [good.replace('"at_ms":0', '"at_ms":1e308'), /1e\+?308|from 0/],
    [good.replace('"stdout"', '"stdoot"'), /did you mean "stdout"/],
    [good.replace('"schedule":"1.', '"schedule":"1.A'), /damaged/],
    [good.replace('"versions"', '"options":{"runtime":"./evil"},"versions"'), /not a stored option/],
    [good.replace('"versions"', '"options":{"stall":"soon"},"versions"'), /--stall: expected/],
    [Buffer.from('\uFEFF' + good, 'utf16le'), /UTF-16/],
  ];
  for (const [text, pattern] of damages) {
    write('reports/a.json', text);
    expectExit(check('.'), 2, /reports\/a.json:\d+:\d+: /, pattern);
    expectExit(check('.', '--update'), 0);
    assert.equal(read('reports/a.json'), good);
  }
});

test('--update does not overwrite a file that is not expected results', () => {
  const { check, read, write, cwd } = project({ 'a.json': ordered, 'reports/a.json': '' });
  const texts = [
    '{"quarter": "Q3", "revenue": 1250}',
    '{}',
    '[1]',
    'quarter,revenue',
    '{"format": 1, "rows": [{"format":1,"kind":"expected"}]}',
    '{"format": 1, "rows": [',
    '<<<<<<< ours\n{"revenue": 1}\n=======\n{"revenue": 2}\n>>>>>>> theirs\n',
    '数据',
    loopsim(['run', 'a.json', '--format=json'], { cwd }).stdout,
  ];
  for (const text of texts) {
    write('reports/a.json', text);
    expectExit(check('a.json', '--update'), 2, /reports\/a.json is not a file of expected results/);
    assert.equal(read('reports/a.json'), text);
  }
});

test('--update does not overwrite another input, or an unrelated file behind a symbolic link', () => {
  const { check, read, cwd } = project({ 'a.json': ordered, 'other/a.json': race, 'reports/.keep': '' });
  fs.symlinkSync('../other/a.json', path.join(cwd, 'reports/a.json'));
  for (const args of [[], ['--expected=other']]) {
    expectExit(check('a.json', '--update', ...args), 2, /does not overwrite/);
    assert.deepEqual(JSON.parse(read('other/a.json')), race);
  }
});

test('--update resolves a merge conflict, and keeps the stored options', () => {
  const { check, read, write } = pinned({ 'a.json': ordered }, '--node=20');
  const good = read('reports/a.json');
  const other = good.replaceAll('20', '22');
  write('reports/a.json', `<<<<<<< ours\n${good}||||||| base\n{}\n=======\n${other}>>>>>>> theirs\n`);
  expectExit(check('.'), 2, /reports\/a.json:1:1: /);
  expectExit(check('.', '--update'), 0);
  assert.equal(read('reports/a.json'), good);
});

test('a newer format is refused by name, even by --update', () => {
  const { check, edit } = pinned({ 'a.json': ordered });
  edit('reports/a.json', (content) => (content.format = 2));
  expectExit(check('.'), 2, /format 2/);
  expectExit(check('.', '--update'), 2, /format 2/);
});

test('JSON and JUnit have an entry for each input, in which its text stays text', () => {
  const { check, write, cwd } = pinned({ 'good.json': ordered, 'a<&>.json': ordered, 'slow.json': beats(3) });
  write('a<&>.json', { main: [']]></testcase>\x1b'] });
  write('slow.json', beats(900));
  const { code, results } = report(['check', '.', '--max-callbacks', '99'], { cwd });
  assert.deepEqual([code, results.map((result) => result.status)], [1, ['failed', 'passed', 'inconclusive']]);
  const xml = check('.', '--max-callbacks', '99', '--format', 'junit').stdout;
  const count = (text) => xml.split(text).length - 1;
  assert.deepEqual(['<testcase ', '<failure', '<error', '\x1b', 'a<&>'].map(count), [3, 1, 1, 0, 0]);
});
