'use strict';
// The outcomes that these tests want reproduced need only that something is late, which noise cannot prevent.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { expectExit, folder, loopsim, nodeMajor, report, run, shell, start } = require('./harness.js');

const FEW = ['--seeds=100', '--runs=1', '--paused-runs=1'];
const LATE_TIMER = `
  let isWarm = false;
  setTimeout(() => (isWarm = true), 45);
  setTimeout(() => { if (isWarm) throw new Error('overtaken'); console.log('ok'); }, 1);`;

/** @type {(source: string, ...args: string[]) => any} */
const confirm = (source, ...args) => report(['confirm', 'app.js', ...args], { cwd: folder({ 'app.js': source }) });

/** @param {any} result */
const reproduced = (result) =>
  result.outcomes
    .filter((outcome) => outcome.status === 'reproduced')
    .map((outcome) => outcome.stdout.trim())
    .sort();

test('a failure that needs a long stall is reproduced, and so is it by the printed command alone', () => {
  const cwd = folder({ 'my app.js': LATE_TIMER });
  const first = loopsim(['confirm', 'my app.js', ...FEW], { cwd });
  expectExit(first, 1, /FAILS on real Node/, /exit code 1: reproduced in \d+ tr/, /of plain runs and .* of simulated/);
  const command = [...first.stdout.matchAll(/Reproduce: (.*)/g)].at(-1)[1];
  const again = shell(command, { cwd: folder({ 'my app.js': LATE_TIMER }) });
  expectExit(again, 1, /Reproduced 1 of 1 outcome/, /stderr: Error: overtaken/);
});

test("the pool's jobs are steered into every order", () => {
  const result = confirm(
    `for (const name of 'abc') require('fs').stat('.', () => process.stdout.write(name));`,
    ...FEW,
  );
  assert.deepEqual(reproduced(result), ['abc', 'acb', 'bac', 'bca', 'cab', 'cba']);
  assert.deepEqual([result.code, result.verdict, result.unlisted], [0, 'confirmed', []]);
  assert.deepEqual([result.real_runs.plain, result.real_runs.paused], [1, 1]);
});

test('a synchronous read is steered before, into and after an overwrite', () => {
  const source = `const fs = require('fs');
    fs.writeFileSync('a', 'old');
    fs.writeFile('a', 'new', () => {});
    setImmediate(() => setImmediate(() => console.log(fs.readFileSync('a', 'utf8') || 'empty')));`;
  assert.deepEqual(reproduced(confirm(source, ...FEW)), ['empty', 'new', 'old']);
});

test('a scenario is confirmed through its translation, also as a module and with latencies', () => {
  for (const module of [false, true]) {
    const main = [
      { op: 'readFile', latency: 20, then: ['read'] },
      { op: 'stat', then: ['stat'] },
    ];
    const result = report(['confirm', '-', '--stall=2000', ...FEW], { input: JSON.stringify({ module, main }) });
    assert.deepEqual(reproduced(result), ['read\nstat', 'stat\nread']);
    assert.equal(result.profile.libuv, process.versions.uv);
  }
});

test('a stall that shows only on the monotonic clock is reproduced', () => {
  const source = `const start = performance.now();
    setImmediate(() => console.log(performance.now() - start > 400 ? 'late' : 'prompt'));`;
  assert.ok(reproduced(confirm(source, '--stall=500', '--tries=3', ...FEW)).includes('late'));
});

test('--faster-machine reaches an order in which slow work must take no time', () => {
  const source = `setTimeout(() => console.log('timer'), 3);
    for (let sum = 0; sum < 3e7; ) sum += 1 + (sum & 1) / 2;
    setImmediate(() => console.log('immediate'));`;
  const result = confirm(source, '--seeds=0', '--runs=0', '--paused-runs=0', '--tries=2', '--faster-machine');
  const outcome = result.outcomes.find(({ stdout }) => stdout.startsWith('immediate'));
  assert.equal(outcome.reproduced, true);
  assert.equal(outcome.command.includes('--faster-machine'), outcome.status === 'on_faster_machine');
});

test('an outcome that is not listed is a finding, unless values were sampled', () => {
  const unlisted = confirm(`console.log(require('fs').statSync('app.js').ino)`, '--tries=1', ...FEW);
  assert.deepEqual([unlisted.code, unlisted.verdict, unlisted.outcomes[0].status], [1, 'unlisted', 'not_reproduced']);
  const cwd = folder({ 'app.js': 'console.log(Math.random())' });
  const sampled = loopsim(['confirm', 'app.js', '--tries=1', ...FEW], { cwd });
  expectExit(sampled, 3, /^UNLISTED: real Node gave 3 outcomes/, /not reproduced in 1 try/, /UNLISTED outcome: in 1 /);
});

test('each run gets fresh copies of what the simulation saw, and leaves nothing behind', () => {
  const source = `const fs = require('fs');
    fs.appendFileSync('../log', '+');
    fs.writeFileSync('out/new', process.argv[2]);
    console.log(fs.readFileSync('link', 'utf8'), fs.readdirSync('out').join(), fs.readFileSync('out/new', 'utf8'));
    console.log(process.cwd());`;
  const top = folder({ log: 'old', 'app/app.js': source, 'app/out/there': '' });
  fs.symlinkSync(path.join(top, 'log'), path.join(top, 'app/link'));
  const [cwd, TMPDIR] = [path.join(top, 'app'), folder()];
  const result = report(['confirm', 'app.js', ...FEW, '--', 'word'], { cwd, env: { TMPDIR } });
  assert.deepEqual([reproduced(result), result.code], [[`old+ new,there word\n${cwd}`], 0]);
  assert.equal(fs.readFileSync(path.join(top, 'log'), 'utf8'), 'old');
  assert.deepEqual([fs.readdirSync(path.join(cwd, 'out')), fs.readdirSync(TMPDIR)], [['there'], []]);
});

test('an outcome that takes longer than the timeout is not tried, and is no pass', () => {
  const result = confirm(`setTimeout(console.log, 3_600_000)`, ...FEW);
  assert.deepEqual([result.code, result.outcomes[0].status], [3, 'too_long']);
  assert.deepEqual(result.real_runs, { plain: 0, paused: 0, steered: 0 });
});

/** Only on real Node, where its pid is the true one, does this program hang. It then sets its process title. */
function hanging() {
  const cwd = folder();
  const title = path.basename(cwd);
  const simulatedPid = Number(run('console.log(process.pid)').stdout);
  const source = `if (process.pid !== ${simulatedPid}) { process.title = '${title}'; for (;;); }`;
  fs.writeFileSync(path.join(cwd, 'app.js'), source);
  let pid = 0;
  return { cwd, pid: () => (pid ||= Number(shell(`grep -lsx ${title} /proc/[0-9]*/comm`).stdout.split('/')[2] ?? 0)) };
}

test('a real run that hangs is killed at the timeout', async () => {
  const { cwd, pid } = hanging();
  const { child, done } = start(['confirm', 'app.js', '--timeout=2', ...FEW], { cwd });
  while (pid() === 0 && child.exitCode === null) await sleep(10);
  expectExit(await done, 3, /longer than --timeout/);
  assert.ok(pid() > 0 && !fs.existsSync(`/proc/${pid()}`));
});

test('Ctrl-C ends the real run, and reports what there is', async () => {
  const { cwd, pid } = hanging();
  const TMPDIR = folder();
  const { child, done } = start(['confirm', 'app.js', '--timeout=600', ...FEW], { cwd, env: { TMPDIR } });
  while (pid() === 0 && child.exitCode === null) await sleep(10);
  child.kill('SIGINT');
  expectExit(await done, 3, /an\s+interrupt/, /not tried/);
  assert.deepEqual([fs.existsSync(`/proc/${pid()}`), fs.readdirSync(TMPDIR)], [false, []]);
});

test('SIGTERM and SIGHUP end the real run, and leave no temporary folder', async () => {
  for (const signal of ['SIGTERM', 'SIGHUP']) {
    const { cwd, pid } = hanging();
    const TMPDIR = folder();
    const { child, done } = start(['confirm', 'app.js', '--timeout=600', ...FEW], { cwd, env: { TMPDIR } });
    while (pid() === 0 && child.exitCode === null) await sleep(10);
    child.kill(signal);
    assert.equal((await done).signal, signal);
    assert.deepEqual([fs.existsSync(`/proc/${pid()}`), fs.readdirSync(TMPDIR)], [false, []]);
  }
});

test('a limit on steered runs is said', () => {
  const result = confirm(
    `for (const name of 'ab') require('fs').stat('.', () => console.log(name));`,
    '--max-steered=1',
    ...FEW,
  );
  assert.deepEqual([result.code, result.limits, result.real_runs.steered], [3, ['the limit of 1 steered run'], 1]);
});

test('a runtime that is missing or of another version is refused', () => {
  const input = '{"main": ["a"]}';
  expectExit(loopsim(['confirm', '-', '--runtime=/no/node'], { input }), 2, /cannot run \/no\/node as Node/);
  const refusal = new RegExp(`Node 10, but the runtime is Node ${nodeMajor}`);
  expectExit(loopsim(['confirm', '-', '--node=10'], { input }), 2, refusal);
  const { schedule } = report(['run', '-', '--node=10'], { input });
  expectExit(loopsim(['confirm', '-', '--schedule', schedule], { input }), 2, refusal);
  expectExit(loopsim(['confirm', '-', ...FEW], { input: '{"node": 10, "main": ["a"]}' }), 0, refusal);
});
