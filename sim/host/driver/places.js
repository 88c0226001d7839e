// Where in the user's files something happens.
'use strict';

const path = require('path');
const { fileURLToPath, pathToFileURL } = require('url');
const configuration = require('./configuration.js');
const { bindings, internals, primordials } = require('./node_compat.js');

/** @typedef {{file: string, line: number, column: number, caller: string}} Place */

const NOWHERE = Object.freeze({ file: '', line: 0, column: 0, caller: '' });
/** The stand-ins for test runners are left out, since they call whatever the program gives them. */
const CORE_DRIVER_FILE = /^loopsim:(?!test_)/;
const BROKEN_ASSUMPTION = /is not (a function|a constructor|defined|iterable)|Cannot (read|set|destructure) propert/;
const DEEP_ENOUGH = 40;
const { Error, ErrorCaptureStackTrace } = primordials;
const { dirname, relative } = path;

/** @type {Map<string, string>} */
const relativeNames = new Map();
/** @type {Map<string, number>} */
const depths = new Map();
let wantsCallSites = false;
/** @type {WeakSet<object>} */
const driverErrors = new WeakSet();

/** @param {NodeJS.CallSite} site */
const isDriver = (site) => site.getFileName()?.startsWith('loopsim:');
/** @param {string | null | undefined} file */
const isUserFile = (file) => !!file && !/^(node:|wasm:|loopsim:|\/proc\/self\/)/.test(file);

/**
 * @param {number} depth
 * @param {Function} [below] Leaves out this function and those it has called.
 * @returns {NodeJS.CallSite[]}
 */
function callSites(depth, below = callSites) {
  const holder = { stack: [] };
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = depth;
  wantsCallSites = true;
  try {
    ErrorCaptureStackTrace(holder, below);
    return holder.stack;
  } finally {
    wantsCallSites = false;
    Error.stackTraceLimit = limit;
  }
}

/** @param {string} file A path or a URL. */
function relativeName(file) {
  let name = relativeNames.get(file);
  if (name === undefined) {
    const absolute = file.startsWith('file://') ? fileURLToPath(file) : file;
    relativeNames.set(
      file,
      (name = absolute[0] === '/' ? relative(dirname(configuration.program), absolute) : absolute),
    );
  }
  return name;
}

/** @param {NodeJS.CallSite} site */
function isUsersOwn(site) {
  const file = site.getFileName();
  return isUserFile(file) && !relativeName(String(file)).includes('node_modules/');
}

/**
 * Enough frames for `placeOf`. Each costs half a microsecond, so it first tries as many as this API last needed.
 * @param {string} api
 */
function sitesOfCall(api) {
  const depth = depths.get(api);
  const few = depth ? callSites(depth, sitesOfCall) : [];
  if (few.some(isUsersOwn)) return few;
  const sites = callSites(DEEP_ENOUGH, sitesOfCall);
  depths.set(api, sites.findIndex(isUsersOwn) + 1);
  return sites;
}

/**
 * The innermost of the user's own frames; failing that, of a package's.
 * @param {NodeJS.CallSite[]} sites
 * @returns {Place}
 */
function placeOf(sites = callSites(DEEP_ENOUGH)) {
  const site = sites.find(isUsersOwn) ?? sites.find((it) => isUserFile(it.getFileName()));
  if (site === undefined) return NOWHERE;
  return {
    file: relativeName(String(site.getFileName())),
    line: site.getLineNumber() ?? 0,
    column: site.getColumnNumber() ?? 0,
    caller: site.getFunctionName() ?? '',
  };
}

/**
 * The lines of an error's stack that are in the user's files, with relative paths.
 * @param {string} stack
 */
function userFrames(stack) {
  const frames = [];
  // Node puts the place of a syntax error on the first line.
  const header = /^((?:file:\/\/)?\/.*):(\d+)\n/.exec(stack);
  if (header && isUserFile(header[1])) frames.push(`at ${relativeName(header[1])}:${header[2]}`);
  for (const [, start, file, end] of stack.matchAll(/^ +(at (?:.*? \(|async )?)((?:file:\/\/)?\/.*)(:\d+:\d+\)?)$/gm)) {
    if (isUserFile(file)) frames.push(start + relativeName(file) + end);
  }
  return frames.join('\n');
}

/** @param {string} message Stored traces must not depend on where the program's folder is. */
function withRelativePaths(message) {
  const folder = `${dirname(configuration.program)}/`;
  return folder === '//' ? message : message.replaceAll(pathToFileURL(folder).href, '').replaceAll(folder, '');
}

/**
 * Whether the driver itself has failed, as it may on a release of Node that it does not know.
 * @param {any} error Its stack has been read.
 */
const isDriverFault = (error) => driverErrors.has(error) && BROKEN_ASSUMPTION.test(error.message);

function install() {
  const { errors } = internals;
  const prepare = 'prepareStackTraceCallback' in errors ? errors.prepareStackTraceCallback : errors.prepareStackTrace;
  /** @type {(realm: unknown, error: unknown, sites: NodeJS.CallSite[]) => unknown} */
  const callback = (realm, error, sites) => {
    if (wantsCallSites) return sites;
    if (sites.length > 0 && CORE_DRIVER_FILE.test(sites[0].getFileName() ?? '')) driverErrors.add(Object(error));
    return prepare(
      realm,
      error,
      sites.filter((site) => !isDriver(site)),
    );
  };
  bindings.errors.setPrepareStackTraceCallback(callback);
}

module.exports = {
  install,
  callSites,
  isDriver,
  isDriverFault,
  sitesOfCall,
  placeOf,
  userFrames,
  withRelativePaths,
  NOWHERE,
  DEEP_ENOUGH,
};
