// The self-test runs each probe twice, and a value that is not seeded makes the two runs differ.
'use strict';

const crypto = require('node:crypto');

crypto.randomBytes(8, (_error, bytes) => {
  const values = [
    Math.random(),
    bytes.toString('hex'),
    crypto.randomBytes(8).toString('hex'),
    crypto.randomUUID(),
    crypto.randomInt(2 ** 40),
    crypto.getRandomValues(new Uint32Array(2)),
  ];
  console.log(`ok ${values.join()}`);
});
