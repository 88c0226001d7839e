// What `node` runs. It loads the rest of the driver from a descriptor, so that no file has to be installed.
// Nothing here may be too new for an old Node to parse: it must get as far as saying that it is too old.
'use strict';

const fs = require('fs');
const vm = require('vm');

const OLDEST_RUNTIME = 20;
const SOURCES_FD = 5;
/** Tells C++ that stderr has a whole message for the user. */
const EXIT_INCOMPATIBLE = 78;
/** The driver's files get these as parameters, since a program may replace the globals. */
const GLOBAL_NAMES = `Array BigInt Buffer Date Error JSON Map Math Number Object Promise Proxy Reflect RegExp Set String
  Symbol Uint8Array URL WeakMap console process`.split(/\s+/);

const { writeSync } = fs;
let { reallyExit } = Object(process);

/**
 * @param {string} reason
 * @param {number} exitCode
 */
function exitWithError(reason, exitCode) {
  try {
    writeSync(2, reason + '\n');
  } finally {
    reallyExit(exitCode);
  }
}

if (parseInt(process.versions.node, 10) < OLDEST_RUNTIME) exitWithError('it is Node ' + process.versions.node, 1);

const globals = GLOBAL_NAMES.map((name) => Reflect.get(global, name));
const namesAndTexts = fs.readFileSync(SOURCES_FD, 'latin1').split('\0');
const { compileFunction } = vm;
const { Buffer } = global;
const loaded = new Map();

/** @param {string} id A driver's file such as './link.js', or one of Node's modules. */
function load(id) {
  if (id[0] !== '.') return loadBuiltin(id);
  const name = id.slice(id.lastIndexOf('/') + 1);
  if (!loaded.has(name)) {
    const module = { exports: {} };
    loaded.set(name, module);
    const index = namesAndTexts.indexOf(name);
    if (index < 0) throw new Error('the driver has no file ' + name);
    // In a block, a file may declare one of the parameters anew.
    const text = "'use strict';{" + Buffer.from(namesAndTexts[index + 1], 'latin1').toString() + '}';
    const parameters = ['exports', 'require', 'module', ...GLOBAL_NAMES];
    compileFunction(text, parameters, { filename: 'loopsim:' + name })(module.exports, load, module, ...globals);
  }
  return loaded.get(name).exports;
}

/** @type {(id: string) => any} The driver gets Node's own modules, whatever the program is given in their place. */
let loadBuiltin = require;

const { IncompatibilityError, formatIncompatibility } = load('./incompatibility.js');

/** @param {unknown} error */
function reportError(error) {
  let reason = formatIncompatibility('the driver failed');
  try {
    const { message, stack } = Object(error);
    const cause = 'the driver failed with ' + String(stack).split('\n', 2).join('').replace(/\s+/g, ' ');
    reason = error instanceof IncompatibilityError ? message : formatIncompatibility(cause);
  } finally {
    // The program may have replaced the functions that format the message.
    exitWithError(reason, EXIT_INCOMPATIBLE);
  }
}

try {
  reallyExit = load('./native.js').exitIncompatible;
  loadBuiltin = load('./node_compat.js').loadBuiltin;
  load('./main.js').start(reportError);
} catch (error) {
  reportError(error);
}
