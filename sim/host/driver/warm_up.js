// Has V8 compile the code that most runs use, before the first checkpoint. None of the program is involved.
'use strict';

const configuration = require('./configuration.js');
const run = require('./run.js');
const wire = require('./wire.js');
const { BuiltinModule, bindings } = require('./node_compat.js');
const { Input } = require('./protocol.js');

/** Enough for V8's baseline compiler. Each round takes about 0.2 ms. */
const ROUND_COUNT = 100;
const NO_BYTES = Buffer.alloc(0);
/** The result of a call on a regular file. */
const FILE_RESULT = [0, '', 0, NO_BYTES, 1, 0o100644, ...Array(16).fill(1)];

/**
 * Starts one operation of each common kind, in the order of their handles.
 * @param {typeof import('fs')} fs
 * @returns {[number, import('./wire.js').Value[]][]} The inputs that complete them.
 */
function startOperations(fs) {
  /** @type {unknown[]} */
  const results = [];
  const { program } = configuration;
  clearTimeout(setTimeout(() => {}, 1000));
  setTimeout(() => process.nextTick(() => console.log('%s', 'timer', results.length)), 1);
  setImmediate(() => queueMicrotask(() => console.log(results, { key: 'value' })));
  fs.stat(program, (_error, status) => results.push(status.size));
  fs.readFile(program, 'utf8', (_error, text) => results.push(text));
  fs.promises.access(program).then(() => results.push(1));
  fs.promises.readFile(program).then((bytes) => results.push(bytes.length));
  process.once('exit', () => console.log(results.join(' ')));
  /** @type {[number, import('./wire.js').Value[]][]} */
  const jobs = [3, 4, 5, 6].map((id) => [Input.Job, [...FILE_RESULT, id]]);
  return [[Input.Timer, [1]], [Input.Immediate, [2]], ...jobs];
}

/** @param {() => void} serveInput Takes one input from the wire, and runs it. */
function warmUp(serveInput) {
  const { async_id_fields: asyncIds, constants } = bindings.asyncWrap;
  const firstAsyncId = asyncIds[constants.kAsyncIdCounter];
  const fs = BuiltinModule.map.get('fs').exports;
  for (let round = 0; round < ROUND_COUNT; round++) {
    const inputs = startOperations(fs);
    // The exit waits for an answer.
    wire.loopBack([...inputs, [Input.Answer, []]]);
    for (let count = 0; count < inputs.length; count++) serveInput();
    for (const cleanUp of run.warmUpCleanups) cleanUp();
  }
  wire.loopBack([]);
  asyncIds[constants.kAsyncIdCounter] = firstAsyncId;
}

module.exports = { warmUp };
