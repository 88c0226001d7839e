'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { binary, expectExit, folder, loopsim, shell, start } = require('./harness.js');
const { beats, endlessSeeds, ordered, race, raceProgram } = require('./samples.js');

/** Every file below a folder, with its content. */
function snapshot(top) {
  const files = fs.readdirSync(top, { recursive: true }).filter((name) => fs.statSync(path.join(top, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, fs.readFileSync(path.join(top, name), 'utf8')]));
}

/** Asserts that `act` leaves all files as they were, and adds none. */
async function leavesAlone(cwd, act) {
  const before = snapshot(cwd);
  await act();
  assert.deepEqual(snapshot(cwd), before);
}

async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    assert.ok(tries < 12_000, `never true: ${condition}`);
    await sleep(10);
  }
}

/** A file under /proc, or nothing once its process has gone. */
function proc(file) {
  try {
    return fs.readFileSync(`/proc/${file}`, 'utf8');
  } catch {
    return '';
  }
}

const catchesInterrupts = (pid) => /^SigCgt:\s+\w*[2367abef]$/m.test(proc(`${pid}/status`));
const bytesWritten = (pid) => Number(/^wchar: (\d+)/m.exec(proc(`${pid}/io`))?.[1] ?? 0);
const isRunning = (pid) => /^State:\s+[^ZX\s]/m.test(proc(`${pid}/status`));
const childrenOf = (pid) =>
  fs.readdirSync('/proc').filter((each) => /^\d+$/.test(each) && proc(`${each}/status`).includes(`PPid:\t${pid}\n`));

/** The text of a file of expected results, which `check --update` may replace. */
function recordExpected() {
  const cwd = folder({ 'a.json': ordered });
  expectExit(loopsim(['check', 'a.json', '--update'], { cwd }), 0);
  return fs.readFileSync(path.join(cwd, 'reports/a.json'), 'utf8');
}

test('-o never overwrites the input, under any name', async () => {
  const cwd = folder({ 'a.json': race, 'app.js': raceProgram });
  fs.symlinkSync('a.json', path.join(cwd, 'soft'));
  fs.linkSync(path.join(cwd, 'a.json'), path.join(cwd, 'hard'));
  expectExit(loopsim(['check', 'a.json', '--update'], { cwd }), 0);
  const lines = [
    'run a.json -o ./a.json',
    'run a.json -o soft',
    'explore a.json -o hard',
    'explore app.js -o app.js',
    'run a.json -o app.js',
    'run - -o a.json < a.json',
    'translate a.json -o a.json',
    'check . -o app.js',
    'check a.json -o reports/a.json',
    'check a.json --update --expected .',
  ];
  await leavesAlone(cwd, () => {
    for (const line of lines) expectExit(shell(`"$LOOPSIM" ${line}`, { cwd }), 2, /will not be overwritten/);
  });
});

test('-o keeps a link and the permissions of the file that it replaces', () => {
  const cwd = folder({ 'a.json': race, out: 'old' });
  fs.chmodSync(path.join(cwd, 'out'), 0o600);
  fs.symlinkSync('out', path.join(cwd, 'link'));
  expectExit(loopsim(['run', 'a.json', '-o', 'link'], { cwd }), 0);
  assert.match(snapshot(cwd).out, /immediate/);
  assert.equal(fs.statSync(path.join(cwd, 'out')).mode & 0o777, 0o600);
});

test('-o follows a link to a file that does not exist yet, and refuses a loop of links', () => {
  const cwd = folder({ 'a.json': race });
  expectExit(shell('ln -s new link && "$LOOPSIM" run a.json -o link && cat new', { cwd }), 0, /immediate/);
  expectExit(shell('ln -s loop loop && "$LOOPSIM" run a.json -o loop', { cwd }), 2, /cannot write loop/);
  expectExit(shell('ln -s no/../odd odd && "$LOOPSIM" run a.json -o odd', { cwd }), 2, /cannot write odd/);
});

test('bad input leaves the old output', async () => {
  const cwd = folder({ 'a.json': '{', out: 'old' });
  await leavesAlone(cwd, () => expectExit(loopsim(['run', 'a.json', '-o', 'out'], { cwd }), 2));
});

test('a write that fails half way is an error, and leaves the old file', async () => {
  const cwd = folder({ 'a.json': beats(200), out: 'old', 'reports/a.json': recordExpected() });
  await leavesAlone(cwd, () => {
    for (const line of ['run a.json --format json -o out', 'check a.json --update --seeds 0']) {
      expectExit(shell(`ulimit -f 1; "$LOOPSIM" ${line}`, { cwd }), 2, /cannot write .*too large/);
    }
  });
});

test('a full disk is an error for every command', () => {
  const cwd = folder({ 'a.json': ordered });
  for (const line of ['run a.json', 'explore a.json', 'check a.json', 'translate a.json', 'print schema', '--help']) {
    expectExit(shell(`"$LOOPSIM" ${line} > /dev/full`, { cwd }), 2, /No space left/);
  }
});

test('a folder that is missing or read-only is an error', (t) => {
  expectExit(
    loopsim(['run', 'a.json', '-o', 'no/out'], { cwd: folder({ 'a.json': race }) }),
    2,
    /cannot write no\/out/,
  );

  // Permissions do not bind root, so the user nobody gets a folder and a binary within its reach.
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'loopsim-test-'));
  t.after(() => shell('chmod u+w . && rm -r "$PWD"', { cwd }));
  fs.copyFileSync(binary, path.join(cwd, 'loopsim'));
  fs.writeFileSync(path.join(cwd, 'a.json'), JSON.stringify(race));
  shell('chmod -R a=rx .', { cwd });
  for (const line of ['run a.json -o out', 'check a.json --update']) {
    const uid = process.getuid() === 0 ? 65534 : undefined;
    const { status, stdout, stderr } = spawnSync('./loopsim', line.split(' '), { cwd, uid, encoding: 'utf8' });
    expectExit({ code: status, stdout, stderr }, 2, /cannot write .*Permission denied/);
  }
});

test('a closed pipe is quiet, and the exit code stays the verdict', () => {
  const cwd = folder({ 'a.json': beats(20_000) });
  for (const [limit, code] of [
    [100_000, 0],
    [10_000, 3],
  ]) {
    const result = shell(`"$LOOPSIM" run a.json --format json --max-callbacks ${limit} | head -c 1`, { cwd });
    assert.deepEqual([result.code, result.stdout], [code, '{']);
    assert.doesNotMatch(result.stderr, /pipe/);
  }
});

test('Ctrl-C makes explore report what it found, as incomplete', async () => {
  const { child, done } = start(['explore', '-', '--format', 'json', ...endlessSeeds], { input: JSON.stringify(race) });
  await until(() => catchesInterrupts(child.pid));
  child.kill('SIGINT');
  const { code, stdout } = await done;
  const { complete, limits } = JSON.parse(stdout);
  assert.deepEqual([code, complete, limits], [3, false, ['an interrupt']]);
});

test('Ctrl-C during check --update writes nothing, and is no pass', async () => {
  const cwd = folder({ 'a.json': race, 'b.json': race, 'c.json': race, 'reports/a.json': recordExpected() });
  await leavesAlone(cwd, async () => {
    const { child, done } = start(['check', '.', '--update', '--jobs', '2', ...endlessSeeds], { cwd });
    await until(() => catchesInterrupts(child.pid));
    child.kill('SIGINT');
    expectExit(await done, 3, /0 passed, 3 inconclusive/);
  });
});

for (const signal of ['SIGINT', 'SIGTERM', 'SIGKILL']) {
  test(`${signal} in the middle of -o leaves the old file, and no other`, async () => {
    const cwd = folder({ 'a.json': beats(5_000_000), out: 'old' });
    await leavesAlone(cwd, async () => {
      const { child, done } = start(['run', 'a.json', '--format', 'json', '-o', 'out', '--max-callbacks=9999999'], {
        cwd,
      });
      await until(() => bytesWritten(child.pid) > 100_000);
      child.kill(signal);
      assert.equal((await done).signal, signal);
    });
  });

  test(`${signal} leaves no process behind, even one in an endless loop`, async () => {
    const { child, done } = start(['run', 'a.js', '--max-hang', '600'], { cwd: folder({ 'a.js': 'for (;;);' }) });
    const busyTicks = (pid) => Number(proc(`${pid}/stat`).split(') ')[1]?.split(' ')[11]);
    let host;
    await until(() => (host = childrenOf(child.pid).find((pid) => busyTicks(pid) > 50)));
    child.kill(signal);
    await done;
    await until(() => !isRunning(host));
  });
}
