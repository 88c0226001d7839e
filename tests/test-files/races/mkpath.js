'use strict';
/* global it */
// A folder that appears between the stat and the mkdir is reported as an error.

const fs = require('node:fs');
const mkpath = require(`mkpath-${process.env.RELEASE}`);

it('makes a folder that something else makes too', (done) => {
  const other = setTimeout(() => fs.mkdirSync('cache', { recursive: true }), 10);
  mkpath('cache', (error) => {
    clearTimeout(other);
    done(error);
  });
});
