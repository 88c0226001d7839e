'use strict';
// Descriptors, FileHandle, Dir and streams.

const fs = require('node:fs');
const path = require('node:path');
const readline = require('node:readline');
const { pipeline } = require('node:stream/promises');
const { promisify } = require('node:util');
const show = require('./show.js');

const CLOSED = 9999;

async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

async function descriptors(form) {
  const fd = await form('open')('fd.txt', 'w+');
  const steps = [
    ['write', 'héllo'],
    ['write', '2121', 7, 'hex'],
    ['write', Buffer.from('abcdef'), 1, 3],
    ['writev', [Buffer.from('12'), new DataView(new ArrayBuffer(2))], 12],
    ['read', Buffer.alloc(8), 2, 4, 1n],
    ['read', Buffer.alloc(4), 0, 4, null],
    ['readv', [Buffer.alloc(3), Buffer.alloc(20)], 0],
    ['readFile', 'hex'],
    ['ftruncate', 3],
    ['writeFile', 'end'],
    ['appendFile', Buffer.from('!')],
    ['fchmod', 0o640],
    ['fchown', -1, -1],
    ['futimes', 1, 2],
    ['fsync'],
    ['fdatasync'],
    ['fstat'],
    ['close'],
  ];
  for (const target of [fd, CLOSED]) {
    for (const [name, ...args] of steps) await show(name, () => form(name)(target, ...args));
  }
  for (const bad of [-1, 1.5, 'x']) await show('fstat', () => form('fstat')(bad));
  await show('contents', () => fs.readFileSync('fd.txt'));
}

async function fileHandle() {
  const file = await fs.promises.open('handle.txt', 'a+');
  await show('write', () => file.write('one\n'));
  await show('writeFile', () => file.writeFile(['two\n', 'three\n']));
  await show('read', () => file.read(Buffer.alloc(5), 0, 5, 2));
  await show('stat', () => file.stat());
  await show('lines', () => collect(file.readLines({ start: 0, autoClose: false })));
  await show('close', () => file.close());
  await show('closed', () => file.stat());

  const again = await fs.promises.open('handle.txt');
  await show('read only', () => again.write('x'));
  await show('web', () => collect(again.readableWebStream({ type: 'bytes' })));
  await again.close();
}

async function directories() {
  for (let index = 0; index < 40; index++) fs.writeFileSync(`folder/${index}`, '');
  const sorted = (entries) => entries.map((entry) => entry.name).sort();
  await show('iterate', async () => sorted(await collect(await fs.promises.opendir('folder'))));
  fs.mkdirSync('tree/inner', { recursive: true });
  fs.writeFileSync('tree/inner/leaf', '');
  await show('recursive', async () => sorted(await collect(fs.opendirSync('tree', { recursive: true }))));
  const directory = fs.opendirSync('tree');
  await show('read', () => [directory.readSync(), directory.readSync(), directory.closeSync()]);
  await show('closed', () => directory.read());
  await show('glob', () => fs.globSync?.('tree/**/l*'));
}

async function streams() {
  const events = [];
  const output = fs.createWriteStream('stream.txt');
  for (const name of ['open', 'ready', 'finish', 'close']) output.on(name, () => events.push(name));
  await pipeline(fs.createReadStream('real.txt', { highWaterMark: 3, start: 1 }), output);
  await show('copied', () => [events, output.bytesWritten, fs.readFileSync('stream.txt', 'utf8')]);
  await show('lines', () => collect(readline.createInterface({ input: fs.createReadStream('handle.txt') })));
  await show('missing', () => collect(fs.createReadStream('missing')));
  await show('folder', () => pipeline(['text'], fs.createWriteStream('folder')));
}

async function processState() {
  await show('umask', () => [process.umask(0o077), fs.writeFileSync('masked', ''), fs.statSync('masked')]);
  await show('chdir', () => process.chdir('missing'));
  await show('chdir', () => process.chdir('real.txt'));
  process.chdir('tree/inner');
  await show('cwd', () => [process.cwd(), path.resolve('leaf'), fs.readdirSync('.'), fs.realpathSync.native('..')]);
  await show('exists', () => [fs.existsSync('leaf'), fs.existsSync('missing'), fs.existsSync('../../real.txt')]);
  await show('stdout', () => [fs.writeSync(1, 'direct\n'), fs.writeFileSync(1, 'whole\n')]);
  await show('stdout', () => [fs.fstatSync(0).isFile(), fs.fstatSync(1).isFile()]);
  await show('stdout', () => fs.fsyncSync(1));
  await show('stdout', () => promisify(fs.write)(1, 'later\n'));
  fs.readFile('missing', (...args) => {
    console.log(...args);
    fs.mkdir('last', console.log);
  });
}

async function main() {
  await descriptors((name) => fs[`${name}Sync`]);
  await descriptors((name) => promisify(fs[name]));
  for (const part of [fileHandle, directories, streams, processState]) await part();
}

main();
