'use strict';
process.nextTick(() => console.log('tick'));
setTimeout(() => console.log('timer'), 1000);
