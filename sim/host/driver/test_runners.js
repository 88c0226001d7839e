// Gives a test file its runner: node:test if it asks for that, and mocha's globals if it does not.
'use strict';

const fs = require('fs');
const path = require('path');
const configuration = require('./configuration.js');
const guard = require('./guard.js');
const modules = require('./modules.js');

/** A file that takes only `mock` from it has another runner. */
const USES_NODE_TEST = /['"`]node:test['"`](?<!\{\s*mock\s*\}\s*(?:from|=\s*require\()\s*.node:test.)/;

function install() {
  if (configuration.test === undefined) {
    const name = path.basename(configuration.program);
    const hint = 'run, explore and check take a file for a test file if it is named like one, such as a.test.js';
    modules.provide('test', () => guard.stop(`${name}: node:test is not simulated in a plain program; ${hint}`));
    return;
  }
  modules.provide('test', require('./test_node.js').getExports);
  if (!USES_NODE_TEST.test(fs.readFileSync(configuration.program, 'utf8'))) require('./test_mocha.js').install();
}

module.exports = { install };
