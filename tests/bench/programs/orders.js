'use strict';

// Seven answers can come in any of 5,040 orders, given a thread for each.

const fs = require('node:fs');

const order = [];
for (let index = 0; index < 7; index++) fs.stat(__filename, () => order.push(index));
process.on('exit', () => console.log(order.join(' ')));
