// The library in host/native, which forks and restores this process.
'use strict';

const LIBRARY_PATH = '/proc/self/fd/6';

/**
 * @typedef {object} Native
 * @property {(buffer: Buffer, size: number) => void} send
 * @property {() => number} waitForInputs Gives their size. It returns once in each run that starts from here.
 * @property {(buffer: Buffer, size: number) => void} receive
 * @property {() => number} readCpuTime In microseconds.
 * @property {(message: Buffer, size: number) => void} installBarrier
 * @property {() => never} exitIncompatible Node's own exit would wait for threads that a fork does not have.
 */

const library = { exports: /** @type {Native} */ ({}) };
process.dlopen(library, LIBRARY_PATH);
if (library.exports.send === undefined) throw new Error('cannot map memory for checkpoints');

module.exports = library.exports;
