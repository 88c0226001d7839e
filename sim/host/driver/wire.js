// Records and frames on the socket to C++; wire.hpp describes them.
'use strict';

const { readCpuTime, receive, send, waitForInputs } = require('./native.js');
const { primordials } = require('./node_compat.js');

/** @typedef {number | boolean | string | Uint8Array} Value */

/** While many inputs are worked through, C++ hears this often that the run is getting somewhere. */
const FLUSH_INTERVAL_US = 200_000;
/** A frame's length, and the CPU time that it took. */
const FRAME_HEADER_BYTES = 8;
const LENGTH_BYTES = 4;
/** More than any record needs for all but its strings. */
const ROOM_FOR_NUMBERS = 1024;
const MOST_COPIED_CHARACTERS = 64;
const [END, INTEGER, NUMBER, BYTES, TEXT] = [0, 1, 2, 3, 4];

const { Buffer, DataView } = globalThis;
const { StringPrototypeCharCodeAt: charCodeAt } = primordials;

/** @type {(buffer: Buffer) => DataView} It compiles to far less code than Buffer's methods for numbers. */
const numbersIn = (buffer) => new DataView(buffer.buffer, buffer.byteOffset);

/** @type {any} Node's Buffer has faster methods for text than those it documents. */
let output = Buffer.allocUnsafeSlow(1 << 17);
let outputNumbers = numbersIn(output);
let frameStart = 0;
let written = FRAME_HEADER_BYTES;

/** @type {any} */
let input = Buffer.allocUnsafeSlow(1 << 17);
let inputNumbers = numbersIn(input);
let taken = 0;
let received = 0;
/** CPU times, in microseconds. */
let flushedAt = 0;
let frameBeganAt = 0;

/** @param {number} size */
function growOutput(size) {
  const larger = Buffer.concat([output], 2 * size);
  outputNumbers = numbersIn(larger);
  output = larger;
}

/**
 * Spares a call into native code, which costs as much as copying this many characters.
 * @param {string} text
 * @param {number} at
 */
function putShortAscii(text, at) {
  if (text.length > MOST_COPIED_CHARACTERS) return false;
  for (let index = 0; index < text.length; index++) {
    const code = charCodeAt(text, index);
    if (code > 0x7f) return false;
    output[at + index] = code;
  }
  return true;
}

/**
 * @param {string | Uint8Array} value
 * @param {number} at
 * @returns {number} Where it ends.
 */
function putString(value, at) {
  const start = at + 1 + LENGTH_BYTES;
  let { length } = value;
  const mostEnd = start + (typeof value === 'string' ? 3 * length : length);
  if (mostEnd + ROOM_FOR_NUMBERS > output.length) growOutput(mostEnd);
  if (typeof value !== 'string') output.set(value, start);
  else if (!putShortAscii(value, start)) length = output.utf8Write(value, start);
  output[at] = BYTES;
  outputNumbers.setInt32(at + 1, length, true);
  return start + length;
}

/**
 * Appends a record to the current frame. A stack overflow in the middle leaves no part of it.
 * @param {number} tag
 * @param {Value[]} values
 */
function put(tag, values) {
  if (written + ROOM_FOR_NUMBERS > output.length) growOutput(written);
  let at = written;
  output[at++] = tag;
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    const number = typeof value === 'boolean' ? (value ? 1 : 0) : value;
    if (typeof number !== 'number') {
      at = putString(number, at);
    } else if ((number | 0) === number) {
      output[at] = INTEGER;
      outputNumbers.setInt32(at + 1, number, true);
      at += 5;
    } else {
      output[at] = NUMBER;
      outputNumbers.setFloat64(at + 1, number, true);
      at += 9;
    }
  }
  output[at++] = END;
  written = at;
}

const frameBytes = () => written - frameStart;

function endFrame() {
  const now = readCpuTime();
  outputNumbers.setUint32(frameStart, written - frameStart - FRAME_HEADER_BYTES, true);
  outputNumbers.setUint32(frameStart + LENGTH_BYTES, now - frameBeganAt, true);
  frameBeganAt = now;
  frameStart = written;
  written += FRAME_HEADER_BYTES;
}

function discardOutput() {
  frameStart = 0;
  written = FRAME_HEADER_BYTES;
}

/** Sends the frames that are complete. There must be no other. */
function flush() {
  send(output, frameStart);
  discardOutput();
}

/** The next record's tag. C++ may send many records at once: their answers are sent together, once all are used. */
function peek() {
  if (taken === received) {
    flush();
    received = waitForInputs();
    if (received > input.length) inputNumbers = numbersIn((input = Buffer.allocUnsafeSlow(received)));
    receive(input, received);
    taken = 0;
    flushedAt = frameBeganAt = readCpuTime();
  } else if (frameBeganAt - flushedAt > FLUSH_INTERVAL_US) {
    flush();
    flushedAt = frameBeganAt;
  }
  return /** @type {number} */ (input[taken]);
}

/**
 * Drops what has not been sent, and makes these the next inputs in place of those from C++.
 * @param {[number, Value[]][]} records
 */
function loopBack(records) {
  discardOutput();
  for (const [tag, values] of records) put(tag, values);
  received = output.copy(input, 0, FRAME_HEADER_BYTES, written);
  taken = 0;
  flushedAt = Infinity;
  discardOutput();
}

/** @returns {any[]} The values of the record that `peek` found. */
function take() {
  const values = [];
  let at = taken + 1;
  for (let type = input[at++]; type !== END; type = input[at++]) {
    /** @type {any} */
    let value = type === NUMBER ? inputNumbers.getFloat64(at, true) : inputNumbers.getInt32(at, true);
    at += type === NUMBER ? 8 : 4;
    if (type === TEXT) value = value === 0 ? '' : input.utf8Slice(at, (at += value));
    else if (type === BYTES) value = copyOf(at, (at += value));
    values[values.length] = value;
  }
  taken = at;
  return values;
}

const NO_BYTES = Buffer.alloc(0);

/**
 * @param {number} start
 * @param {number} end
 */
function copyOf(start, end) {
  if (start === end) return NO_BYTES;
  const copy = Buffer.allocUnsafeSlow(end - start);
  input.copy(copy, 0, start, end);
  return copy;
}

module.exports = { put, frameBytes, endFrame, peek, take, loopBack };
