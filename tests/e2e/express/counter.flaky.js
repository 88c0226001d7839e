'use strict';

const { test } = require('node:test');
const countTwoRequests = require('./counter.js');

test('counts both requests', () => countTwoRequests((increment) => increment()));
