// Runs before a steered program, and tells the injector when that begins. This must run on Node 10.
'use strict';

const fs = require('fs');

const needs = String(process.env.LOOPSIM_PRELOAD).split(',');
delete process.env.LOOPSIM_PRELOAD;
delete process.env.LD_PRELOAD;
process.execArgv.length = 0;

/** @param {'prepare' | 'begin'} word */
const tell = (word) => fs.existsSync(`/dev/null/loopsim-${word}`);

// A first call can take milliseconds, which would rule out every order that needs none to pass.
function warmUp() {
  const nothing = () => {};
  // On Node 10 this would leave a closing handle, which keeps the loop alive.
  if (parseInt(process.versions.node) > 10) clearTimeout(setTimeout(nothing, 2 ** 31 - 1));
  clearImmediate(setImmediate(nothing));
  fs.writeSync(1, Buffer.from(''), 0);
  process.hrtime();
  if (!needs.includes('console')) return;
  const sink = Object.create(process.stdout, { write: { value: nothing } });
  new console.Console({ stdout: sink, ignoreErrors: false }).log('%s', 1, [{}]);
}

/** Before Node 22 the loop is already turning while an ES module is loaded. */
function beginWithModule() {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  const { prototype } = require(String('internal/test/binding')).internalBinding('module_wrap').ModuleWrap;
  process.emitWarning = emitWarning;
  const { evaluate } = prototype;
  prototype.evaluate = function (/** @type {unknown[]} */ ...args) {
    prototype.evaluate = evaluate;
    tell('begin');
    return evaluate.apply(this, args);
  };
}

warmUp();
tell('prepare');
if (needs.includes('module')) beginWithModule();
else tell('begin');
