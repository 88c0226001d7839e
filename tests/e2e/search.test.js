'use strict';
// Real programs whose every run is a new history.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { folder, outputs, report } = require('./harness.js');

/**
 * @param {string} source
 * @param {string[]} options
 */
const explore = (source, ...options) =>
  report(['explore', 'app.js', ...options], { cwd: folder({ 'app.js': source }) });

const spin = (/** @type {number} */ turns) => `
  let fired = false;
  setTimeout(() => { fired = true; }, 5);
  (function spin(left) {
    if (fired || left === 0) console.log(fired ? 'fired' : 'gave up');
    else setImmediate(spin, left - 1);
  })(${turns});`;

test('a spin on immediates is searched to its end, and called sampled', () => {
  const found = explore(spin(Infinity), '--seeds', '0');
  assert.deepEqual([outputs(found), found.complete, found.sampled], [['fired\n'], true, ['clock']]);
});

test('a long spin can still give up before the timer fires', () => {
  assert.deepEqual(outputs(explore(spin(1000), '--seeds', '0')).sort(), ['fired\n', 'gave up\n']);
});

test('a short spin is searched in full', () => {
  assert.deepEqual(explore(spin(100), '--seeds', '0').sampled, []);
});

test('only the default number of seeds is cut down', () => {
  const source = `for (let i = 0; i < 12; i++) require('fs').stat('.', () => {}); setTimeout(Date.now, 1);`;
  const latency = ['--no-search', '--disk-latency', '1-9'];
  const spared = explore(source, ...latency).seeds;
  assert.ok(spared > 100 && spared < 2000, `${spared} seeds`);
  assert.equal(explore(source, ...latency, '--seeds', '2000').seeds, 2000);
});

test('a program that never ends has a lower limit than a scenario', () => {
  const found = explore('(function again() { process.nextTick(again); })();');
  assert.deepEqual([found.limits, found.cut.starved], [['the limit of 250000 callbacks'], true]);
});
