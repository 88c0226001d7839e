// The bytes on their way through one direction of a connection. The loop only counts them.
'use strict';

const { Buffer } = require('buffer');

class ByteQueue {
  /** @type {Buffer[]} */
  #chunks = [];
  #first = 0;
  size = 0;

  /** @param {Buffer} chunk Must not change afterwards. */
  push(chunk) {
    this.#chunks.push(chunk);
    this.size += chunk.length;
  }

  /**
   * Moves the oldest `count` bytes into `target`.
   * @param {Uint8Array} target
   * @param {number} count
   */
  takeInto(target, count) {
    const chunks = this.#chunks;
    for (let filled = 0; filled < count;) {
      const chunk = chunks[this.#first];
      const copied = chunk.copy(target, filled, 0, Math.min(chunk.length, count - filled));
      filled += copied;
      if (copied === chunk.length) this.#first++;
      else chunks[this.#first] = chunk.subarray(copied);
    }
    this.size -= count;
    if (2 * this.#first < chunks.length) return;
    chunks.splice(0, this.#first);
    this.#first = 0;
  }

  /** @param {number} count */
  take(count) {
    const bytes = Buffer.allocUnsafeSlow(count);
    this.takeInto(bytes, count);
    return bytes;
  }
}

module.exports = { ByteQueue };
