// Replaces functions of Node's with the driver's own.
'use strict';

const { reportIncompatibility } = require('./incompatibility.js');

/**
 * Replaces a function with `wrap(original)`, under the same name and with the same properties.
 * @param {any} owner
 * @param {string | symbol} key
 * @param {(original: any) => (this: any, ...args: any[]) => any} wrap
 */
function replace(owner, key, wrap) {
  const original = owner[key];
  if (typeof original !== 'function') reportIncompatibility(`it has no function ${String(key)}`);
  const replacement = wrap(original);
  for (const property of Reflect.ownKeys(original)) {
    Reflect.defineProperty(replacement, property, Object(Reflect.getOwnPropertyDescriptor(original, property)));
  }
  Object.defineProperty(owner, key, { value: replacement });
}

module.exports = { replace };
