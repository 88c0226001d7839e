// Corner cases of cp, cpSync and rmSync. Each case runs in a new directory, and prints its error and the final tree.
'use strict';

const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');

const top = process.cwd();

/** Each entry is `directory/`, `link -> target`, `socket=` or `file:content`. In a target, `$` is the cwd. */
async function createEntries(entries) {
  for (const entry of entries.split(', ')) {
    const [name, target] = entry.split(/ -> |[:=]/);
    fs.mkdirSync(entry.endsWith('/') ? name : path.dirname(name), { recursive: true });
    if (entry.includes(' -> ')) fs.symlinkSync(target.replace('$', process.cwd()), name);
    if (entry.includes(':')) fs.writeFileSync(name, target);
    if (entry.endsWith('=')) {
      const server = net.createServer().listen('bound');
      fs.renameSync('bound', name);
      await new Promise((resolve) => server.close(resolve));
    }
  }
}

function listTree(directory) {
  return fs.readdirSync(directory).flatMap((name) => {
    const file = path.join(directory, name);
    const status = fs.lstatSync(file);
    const label = `${file} ${status.mode.toString(8)}${status.mtimeMs === 5000 ? ' old' : ''}`;
    if (status.isSymbolicLink()) return `${file} -> ${fs.readlinkSync(file)}`;
    if (status.isDirectory()) return [label, ...listTree(file)];
    return status.isFile() ? `${label} ${fs.readFileSync(file)}` : label;
  });
}

function setModesAndTimes() {
  for (const [file, mode] of Object.entries({ 's/n/f': 0o666, 's/n': 0o777, s: 0o750 })) {
    fs.chmodSync(file, mode);
    fs.utimesSync(file, 5, 5);
  }
}

const recursive = true;
/** Entries, source, destination, options, and a function that completes the setup. */
const COPY_CASES = [
  ['x:', 's', 'd', {}],
  ['s:1', 's/x', 'd', {}],
  ['s:1', 's', 's', {}],
  ['s:1, d -> s', 's', 'd', {}],
  ['s:1, d -> s', 's', 'd', { dereference: true }],
  ['s:1, x:2, d -> x', 's', 'd', {}],
  ['s:1', 's', 'a/b/d', {}],
  ['s:1, a:2', 's', 'a/d', {}],
  ['s:1, d/', 's', 'd', {}],
  ['s:1, d:2', 's', 'd', {}],
  ['s:1, d:2', 's', 'd', { force: false }],
  ['s:1, d:2', 's', 'd', { force: false, errorOnExist: true }],
  ['s:1, d:2', 's', 'd', { mode: fs.constants.COPYFILE_EXCL }],
  ['s:1, d:2', 's', 'd', { preserveTimestamps: true }, () => fs.utimesSync('s', 5, 5)],
  ['s -> x', 's', 'd', {}],
  ['s -> x', 's', 'd', { dereference: true }],
  ['x:1, s -> x', 's', 'd', {}],
  ['x:1, s -> x', 's', 'd', { dereference: true }],
  ['x:1, s -> x, d:2', 's', 'd', {}],
  ['x/f:1, s -> x', 's', 'd', {}],
  ['x/f:1, s -> x', 's', 'd', { recursive }],
  ['x/f:1, s -> x', 's', 'd', { recursive, dereference: true }],
  ['x/f:1, s -> x, d/', 's', 'd', { recursive }],
  ['s=', 's', 'd', {}],
  ['s/f:1', 's', 'd', {}],
  ['s/f:1, d:2', 's', 'd', { recursive }],
  ['s/f:1, x/, d -> x', 's', 'd', { recursive }],
  ['s/f:1', 's', 's/d', { recursive }],
  ['s/f:1', 's/', 's/a/d', { recursive }],
  ['s/f:1', 's', 'a/b/d', { recursive }],
  ['s/f:1', 's/', 'd/', { recursive }],
  ['s/f:1, d/f:2', 's', 'd', { recursive }],
  ['s/f:1, d/f:2', 's', 'd', { recursive, force: false }],
  ['s/f:1, d/f:2', 's', 'd', { recursive, force: false, errorOnExist: true }],
  ['s/f:1, d/f:2', 's', 'd', { recursive, mode: fs.constants.COPYFILE_EXCL }],
  ['s/f:1, d/g:2', 's', 'd', { recursive, force: false, errorOnExist: true }],
  ['s/f:1, d/f:2', 's', 'd', { recursive, force: false, preserveTimestamps: true }, () => fs.utimesSync('s/f', 5, 5)],
  ['s/f:1, d/', 's', 'd', { recursive }, () => fs.linkSync('s/f', 'd/f')],
  ['s/f:1, d/f/', 's', 'd', { recursive }],
  ['s/f:1, x:2, d/f -> ../x', 's', 'd', { recursive }],
  ['s/f:1, d/f -> ../x', 's', 'd', { recursive }],
  ['s/n/f:1', 's', 'd', { recursive }, setModesAndTimes],
  ['s/n/f:1', 's', 'd', { recursive, preserveTimestamps: true }, setModesAndTimes],
  ['s/n/f:1, d/n/f:2', 's', 'd', { recursive, preserveTimestamps: true }, setModesAndTimes],
  ['s/k=', 's', 'd', { recursive }],
  ['s/k=, d/', 's', 'd', { recursive }],
  ...[{}, { dereference: true }, { verbatimSymlinks: true }].flatMap((options) =>
    [
      'x:1, s/l -> ../x',
      'x/f:1, s/l -> ../x',
      'x:1, y -> x, s/l -> ../y',
      'x:1, y -> x, s/l -> $/y',
      's/l -> ../none',
      'x:1, s/l -> ../x, d/l:2',
      'x:1, s/l -> ../x, d/l/',
      'x:1, s/l -> ../x, d/l -> none',
      'x:1, y:2, s/l -> ../x, d/l -> ../y',
      'x:1, s/l -> $/x, d/l -> $/x',
      'x/, s/l -> $/x, d/l -> $/x',
      'x/, s/l -> ../x, d/l -> ../x',
      'x/n/, s/l -> $/x, d/l -> $/x/n',
      'x/n/, s/l -> $/x/n, d/l -> $/x',
      'x/n/, s/l -> ../x, d/l -> ../x/n',
    ]
      // With `dereference`, these would copy a directory into itself without end.
      .filter((entries) => !(options.dereference && /d\/l -> .*x\/n$/.test(entries)))
      .map((entries) => [entries, 's', 'd', { recursive, ...options }]),
  ),
];

// Older versions abort on this one.
const [major, minor] = process.versions.node.split('.').map(Number);
if (major > 26 || (major === 26 && minor >= 15)) COPY_CASES.push(['s:1, d -> x', 's', 'd', {}]);

/** Entries, path and options. */
const REMOVE_CASES = [
  ['x:', 's', {}],
  ['x:', 's', { force: true }],
  ['s:', 's/x', { force: true }],
  ['s:', 's/', { force: true, recursive }],
  ['s/', 's', {}],
  ['s/n/f:1, s/k=, x/f:2, s/l -> ../x', 's', { recursive }],
  ['s/f:1', 's/', { recursive }],
  ['s/f:1', 's/.', { recursive }],
  ['x/f:1, s -> x', 's', { recursive }],
  ['x/f:1, s -> x', 's/', { recursive }],
  ['s -> x', 's', {}],
  ['s -> s', 's', { force: true }],
  ['s -> s', 's/x', { force: true, recursive }],
];

let caseCount = 0;

async function runCase(name, entries, args, completeSetup) {
  const directory = path.join(top, `case-${++caseCount}`);
  fs.mkdirSync(directory);
  process.chdir(directory);
  await createEntries(entries);
  completeSetup?.();
  const before = listTree('.');
  let result = 'ok';
  try {
    await (name.endsWith('Sync') ? fs : fs.promises)[name](...args);
  } catch (error) {
    result = `${error.message} ${JSON.stringify([error.code, error.errno, error.syscall, error.path])}`;
  }
  const after = listTree('.');
  const added = after.filter((line) => !before.includes(line));
  const removed = before.filter((line) => !after.includes(line));
  const line = `${name} [${entries}] ${JSON.stringify(args)}: ${result} +[${added}] -[${removed}]`;
  console.log(line.replaceAll(directory, '$'));
}

(async () => {
  for (const name of ['cpSync', 'cp']) {
    for (const [entries, source, destination, options, completeSetup] of COPY_CASES) {
      await runCase(name, entries, [source, destination, options], completeSetup);
    }
  }
  for (const name of ['rmSync', 'rm']) {
    for (const [entries, ...args] of REMOVE_CASES) await runCase(name, entries, args);
  }
})();
