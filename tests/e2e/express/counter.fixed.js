'use strict';

const { test } = require('node:test');
const countTwoRequests = require('./counter.js');

let queue = Promise.resolve();
test('counts both requests', () => countTwoRequests((increment) => (queue = queue.then(increment))));
