// Reports that the driver does not fit this release of Node. That is never the program's fault.
'use strict';

const nodeVersion = process.versions.node;

class IncompatibilityError extends Error {}

/** @type {(message: string) => never} */
let handler = (message) => {
  throw new IncompatibilityError(message);
};

/** @param {string} cause Such as "it has no function setServers". */
const formatIncompatibility = (cause) =>
  `loopsim is not compatible with Node ${nodeVersion}: ${cause}. The fault is in loopsim, not in the program. ` +
  'Upgrade loopsim, or name another Node with --runtime';

/** @type {(cause: string) => never} */
const reportIncompatibility = (cause) => handler(formatIncompatibility(cause));

/** @param {(message: string) => never} report Replaces the exception, which a running program could catch. */
function setIncompatibilityHandler(report) {
  handler = report;
}

module.exports = { IncompatibilityError, formatIncompatibility, reportIncompatibility, setIncompatibilityHandler };
