// Math.random and crypto's random values. They come from a seed of their own, the same in every run.
'use strict';

const configuration = require('./configuration.js');
const link = require('./link.js');
const { reportIncompatibility } = require('./incompatibility.js');
const { replace } = require('./patch.js');
const { Tag } = require('./protocol.js');

const WARM_UP_ROUNDS = 15;

const state = new Int32Array(4);
let isSeeded = false;

/** Chris Doty-Humphrey's sfc32. */
function next() {
  if (!isSeeded) seed();
  const result = (state[0] + state[1] + state[3]++) | 0;
  state[0] = state[1] ^ (state[1] >>> 9);
  state[1] = state[2] + (state[2] << 3);
  state[2] = ((state[2] << 21) | (state[2] >>> 11)) + result;
  return result >>> 0;
}

function seed() {
  if (configuration.selfTestFailures.has('random')) reportIncompatibility('the self-test of random failed');
  isSeeded = true;
  link.note(Tag.NoteRandom);
  state.set([0, Number(configuration.randomSeed & 0xffffffffn), Number(configuration.randomSeed >> 32n), 1]);
  for (let round = 0; round < WARM_UP_ROUNDS; round++) next();
}

/** @param {Uint8Array} bytes */
function fill(bytes) {
  let word = 0;
  for (let index = 0; index < bytes.length; index++) {
    bytes[index] = word = index % 4 === 0 ? next() : word >>> 8;
  }
}

function install() {
  replace(Math, 'random', () => () => ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53);
}

module.exports = { install, fill };
