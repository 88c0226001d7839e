// What C++ tells the driver on its command line; driver_command.cpp is the other end.
'use strict';

const { realpathSync } = require('fs');

/**
 * @param {string} entry
 * @param {string} separator
 * @returns {[string, string]}
 */
function splitOnce(entry, separator) {
  const index = entry.indexOf(separator);
  return [entry.slice(0, index), entry.slice(index + separator.length)];
}

const entries = process.argv.slice(2).map((argument) => splitOnce(argument, '='));

/** @param {string} name */
const getValues = (name) => entries.filter(([key]) => key === name).map(([, value]) => value);

module.exports = {
  /** The entry file's absolute path. */
  program: realpathSync(getValues('program')[0]),
  args: getValues('argument'),
  randomSeed: BigInt(getValues('random-seed')[0]),
  /** @type {string | undefined} In a test file, the one test to run; empty to list them. */
  test: getValues('test')[0],
  /** The modules to load before the entry file, as for `node --require` and `--import`. */
  requires: getValues('require'),
  imports: getValues('import'),
  /** The environment variables that were changed for `node`, as the program must see them. */
  variables: getValues('variable').map((entry) => splitOnce(entry, '=')),
  /** The cause, for each area whose probe has failed. */
  selfTestFailures: new Map(getValues('self-test-failure').map((entry) => splitOnce(entry, ': '))),
};
