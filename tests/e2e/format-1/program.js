'use strict';

process.nextTick(() => console.log(process.argv[2]));
setTimeout(() => console.log('slow'), 20);
setTimeout(() => console.log('fast'), 1);
