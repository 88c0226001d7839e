'use strict';

// Times JSON.stringify of the trace in a file. Making the objects and writing the text are not counted.

const fs = require('node:fs');
const { report } = require('./report.js');

const trace = JSON.parse(fs.readFileSync(process.argv[2], 'utf8'));
let timers = 0;
for (const { callbacks } of trace.phases) timers += callbacks.filter(({ kind }) => kind === 'timer').length;
report(() => (JSON.stringify(trace).length > 0 ? timers : 0));
