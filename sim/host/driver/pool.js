// Work for the simulated thread pool.
'use strict';

const { AsyncResource } = require('async_hooks');
const link = require('./link.js');
const run = require('./run.js');
const { Tag } = require('./protocol.js');
const { locate } = require('./tracing.js');

/** @typedef {{resource: AsyncResource, complete: (result: any[]) => void}} Job */

/** @type {(Job | undefined)[]} */
const jobs = [];
let hasSubmitted = false;
run.warmUpCleanups.push(() => (hasSubmitted = false));

/** A program that replaces `process.env` with another object does not change the variables that libuv reads. */
const { env } = process;
const getSizeVariable = () => (Object.hasOwn(env, 'UV_THREADPOOL_SIZE') ? env.UV_THREADPOOL_SIZE : undefined);
const initialSizeVariable = getSizeVariable();

/** libuv reads UV_THREADPOOL_SIZE on the first use of the pool. The loop already knows its initial value. */
function reportSizeVariable() {
  const value = getSizeVariable();
  if (value !== initialSizeVariable) link.tell(Tag.SetPoolSize, ...(value === undefined ? [] : [value]));
}

const DEFAULT_OPTIONS = Object.freeze({ file: [], isLookup: false, callback: undefined });

/**
 * @param {string} name For traces, such as "readFile".
 * @param {(result: any[]) => void} complete Runs in the poll phase, in the caller's asynchronous context. For a file
 *   it is given the values of write_file_result.
 * @param {{file?: import('./wire.js').Value[], isLookup?: boolean, callback?: unknown}} [options] `file` has the values
 *   for read_file_request; `callback` is the program's own, which traces name.
 */
function submit(name, complete, options) {
  const { file, isLookup, callback } = { ...DEFAULT_OPTIONS, ...options };
  if (!hasSubmitted) reportSizeVariable();
  hasSubmitted = true;
  const id = run.newHandle();
  jobs[id] = { resource: new AsyncResource(name, { requireManualDestroy: true }), complete };
  locate(name, callback);
  link.tell(Tag.Submit, id, name, isLookup, ...file);
}

/**
 * @param {number} id
 * @param {any[]} result
 */
function runJob(id, result) {
  const { resource, complete } = /** @type {Job} */ (jobs[id]);
  jobs[id] = undefined;
  run.freeHandle(id);
  resource.runInAsyncScope(complete, undefined, result);
}

module.exports = { submit, runJob };
