'use strict';
// explore, run and check on test files.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { expectExit, folder, loopsim, report, shell } = require('../e2e/harness.js');

const NODE_TEST = "const { test, describe, before, after } = require('node:test');\n";
const RACE = `(t, done) => {
  let isLoaded = false;
  require('fs').stat('.', () => (isLoaded = true));
  setTimeout(() => done(isLoaded ? undefined : new Error('not loaded yet')), 10);
}`;
const FLAKY = `${NODE_TEST}test('steady', () => {});\ntest('racy', ${RACE});`;

/** @type {(source: string, name?: string) => {cwd: string}} */
const saved = (source, name = 'a.test.js') => ({ cwd: folder({ [name]: source }) });
/** @type {(source: string, name?: string, ...args: string[]) => any} */
const explored = (source, name = 'a.test.js', ...args) =>
  report(['explore', name, '--seeds', '20', ...args], saved(source, name));
/** @param {any} exploration */
const rows = (exploration) => exploration.tests.map((each) => `${each.name}: ${each.verdict}`);
/** @param {any} exploration */
const errors = (exploration) => exploration.tests.map((each) => each.errors[0]?.message);

test('a flaky test has its assertion, its race and a command that replays it', () => {
  const launch = saved(FLAKY.replace("'racy'", JSON.stringify('-t "it\'s" $HOME\n<é>')));
  const exploration = report(['explore', 'a.test.js'], launch);
  const [steady, racy] = exploration.tests;
  assert.deepEqual([exploration.code, steady.verdict, steady.complete, racy.verdict], [1, 'holds', true, 'flaky']);
  assert.deepEqual([racy.where, racy.errors[0].message], ['a.test.js:3', 'Error: not loaded yet']);
  assert.match(racy.explanation.race, /setTimeout at a\.test\.js:6 ran before .*stat/);
  const text = loopsim(['explore', 'a.test.js'], launch);
  expectExit(text, 1, /^ {2}holds +steady$/m, /^ {2}flaky +-t/m, /Why: /, /2 tests: 1 flaky, 1 holds/);
  expectExit(shell(/Replay: (.*)/.exec(text.stdout)[1], launch), 1, /not loaded yet/);
  const junit = loopsim(['explore', 'a.test.js', '--format', 'junit'], launch);
  expectExit(junit, 1, /tests="2" failures="1"/, /&#60;é&#62;/, /<failure message="Flaky: Error: not loaded yet">/);
});

test('where the usual order fails, the run that passes is explained', () => {
  const [racy] = explored(`${NODE_TEST}test('racy', ${RACE.replace('isLoaded ?', '!isLoaded ?')});`).tests;
  assert.deepEqual([racy.verdict, racy.explanation.of], ['flaky', 'pass']);
});

test('modules work with either runner, top-level await included', () => {
  const pause = 'await new Promise((resolve) => setTimeout(resolve, 5));';
  const node = `import test, { it } from 'node:test';
await test('a', () => {});
${pause}
it('b', () => { throw 1; });`;
  assert.deepEqual(rows(explored(node, 'a.mjs')), ['a: holds', 'b: always_fails']);
  const mocha = `it('a', () => { late; });\n${pause}\nconst late = 1;\nit('b', () => { throw 1; });`;
  assert.deepEqual(rows(explored(mocha, 'a.mjs')), ['a: holds', 'b: always_fails']);
});

test("a mocha file may take node:test's mock, and the tdd interface", () => {
  const source = "const { mock } = require('node:test');\nsuite('s', () => test('a', () => mock.fn()()));";
  assert.deepEqual(rows(explored(source)), ['s > a: holds']);
});

test('a byte-order mark and CRLF change nothing', () => {
  assert.deepEqual(rows(explored("\uFEFFit('a', () => {\r\n});\r\n", 'a.js')), ['a: holds']);
});

test('a test that does not end is a failure, whatever keeps the process alive', () => {
  const exploration = explored(`${NODE_TEST}
    test('idle', () => new Promise(() => {}));
    test('listening', () => new Promise(() => require('net').createServer().listen(0)));
    test('ticking', () => new Promise(() => setInterval(() => {}, 500)));
    test('exiting', () => process.exit(0));
    test('slow', (t, done) => void setTimeout(done, 600_000));`);
  const unsettled = 'Error: the test had not settled after 60 s';
  assert.deepEqual(errors(exploration), [
    'Error: the test never settled: nothing was left that could end it',
    unsettled,
    unsettled,
    'Error: the process exited before the test had ended',
    undefined,
  ]);
  assert.deepEqual(errors(explored("it('a', (done) => {});")), ['Error: timed out after 2000 ms']);
});

test('what a test leaves behind can still fail it', () => {
  const exploration = explored(`${NODE_TEST}
    test('throws late', () => void setTimeout(() => { throw new Error('late'); }, 30_000));
    test('leaks', () => void setInterval(() => {}, 300));`);
  assert.deepEqual(errors(exploration), ['After the test had ended: Error: late', undefined]);
  assert.match(exploration.tests[1].summary, /leaves the process running/);
});

test('a file that throws while it loads fails', () => {
  for (const head of [NODE_TEST, '']) {
    const exploration = explored(`${head}describe('a', () => {});\nthrow new Error('broken');`);
    assert.deepEqual([exploration.code, ...errors(exploration)], [1, 'Error: broken']);
  }
});

test('a limit and an API that is not simulated are never a pass', () => {
  const spinning = `${NODE_TEST}test('a', () => new Promise(() => { const go = () => setImmediate(go); go(); }));`;
  const cut = explored(spinning, 'a.js', '--max-callbacks', '200');
  assert.deepEqual([cut.code, ...rows(cut)], [3, 'a: inconclusive']);
  const refused = explored(`${NODE_TEST}test('a', (t) => { try { t.assert.snapshot(1); } catch {} });\ntest('b');`);
  assert.deepEqual([refused.code, ...rows(refused)], [2, 'a: refused', 'b: holds']);
  assert.match(refused.tests[0].summary, /a\.test\.js:2: t\.assert\.snapshot of node:test is not simulated/);
  expectExit(loopsim(['explore', 'a.test.js'], saved("it('a', () => expect(1));")), 2, /expect is not provided/);
});

test('tests are selected by only and by name, and selecting none is an error', () => {
  const source = `${NODE_TEST}describe('s', () => { test.only('a'); test('b'); });\ntest('c');`;
  assert.deepEqual(rows(explored(source)), ['s > a: holds', 's > b: skipped', 'c: skipped']);
  const twins = "it('ab', () => {});\nit('a', () => {});\nit('a', () => { throw 1; });";
  assert.deepEqual(rows(explored(twins, 'a.js', '--test', 'a')), ['a: holds']);
  assert.deepEqual(rows(explored(twins, 'a.js', '--test', '(2')), ['a (2): always_fails']);
  expectExit(loopsim(['explore', 'a.test.js', '-t', 'z'], saved(twins)), 2, /no test is selected/, /ab/);
  expectExit(loopsim(['explore', 'a.test.js'], saved("it.skip('a', () => {});")), 2, /no test is selected/);
  expectExit(loopsim(['explore', 'a.test.js'], saved(NODE_TEST)), 2, /defines no test/);
  expectExit(loopsim(['explore', 'a.test.js'], saved(`${NODE_TEST}test('a', (t) => t.skip());`)), 2, /skips itself/);
  expectExit(loopsim(['explore', 'a.js', '-t', 'a'], saved('', 'a.js')), 2, /not a test file/);
});

test('run and the HTML report take one test', () => {
  const launch = saved(FLAKY);
  expectExit(loopsim(['run', 'a.test.js'], launch), 2, /--test/, /steady/, /racy/);
  expectExit(loopsim(['run', 'a.test.js', '-t', 'rac'], launch), 0, /stat \(a\.test\.js:5\)/);
  expectExit(loopsim(['explore', 'a.test.js', '-t', 'rac', '--format', 'html'], launch), 1, /not loaded yet/);
});

test('a program with a function called describe is still a program', () => {
  const exploration = explored("const describe = console.log;\ndescribe('a');", 'a.js');
  assert.equal(exploration.outcomes[0].stdout, 'a\n');
});

test('a folder is searched for test files, and the result does not depend on --jobs', () => {
  const cwd = folder({
    'test/a.test.js': FLAKY,
    'test/deep/b.js': "it('b', () => {});",
    'test/plain.test.js': "require('assert').ok(true);",
    'test/helper.js': `${NODE_TEST}module.exports = test;`,
    'test/node_modules/c.test.js': 'throw 1;',
    'empty/notes.txt': '',
  });
  const [one, three] = ['1', '3'].map((jobs) => report(['explore', 'test', 'test/a.test.js', '-j', jobs], { cwd }));
  assert.deepEqual(rows(one), ['steady: holds', 'racy: flaky', 'b: holds', '(the whole file): holds']);
  assert.deepEqual(three, one);
  expectExit(loopsim(['explore', 'test', 'empty'], { cwd }), 2, /empty holds no test file/);
});

test("mocha's configuration gives the timeout and the files to load first", () => {
  const cwd = folder({
    'package.json': { mocha: { require: 'setup.js' } },
    '.mocharc.json': { timeout: '5s' },
    'setup.js': 'exports.mochaHooks = { beforeEach() { this.ms = 3000; } };',
    'test/a.js': "it('a', function (done) { setTimeout(done, this.ms.valueOf()); });",
  });
  assert.deepEqual(rows(report(['explore', 'test'], { cwd })), ['a: holds']);
});

test('check demands that each test holds, or is as it was stored', () => {
  const launch = saved(FLAKY);
  const check = (...args) => loopsim(['check', 'a.test.js', ...args], launch);
  const save = (source) => fs.writeFileSync(path.join(launch.cwd, 'a.test.js'), source);
  expectExit(check(), 1, /"racy": flaky/, /Replay: /);
  expectExit(check('--update', '--seeds', '10'), 0, /updated/);
  expectExit(check(), 0, /1 flaky, 1 holds/);
  save(`${FLAKY}\ntest('new');`);
  expectExit(check(), 0);
  save(FLAKY.replace("test('steady'", "test.skip('steady'"));
  expectExit(check(), 1, /"steady": skipped/);
  save(FLAKY.replace('steady', 'renamed'));
  expectExit(check(), 1, /"steady" is gone/);
  save(`${NODE_TEST}test('steady');\ntest('racy');`);
  expectExit(check(), 1, /"racy": holds on Node \d+, where/);
});
