'use strict';

// How figures and targets are written.

/**
 * @typedef {{text: string, met: boolean}} Target
 * @typedef {{work: string, ours: string, peer?: string, ratio?: number, target?: Target}} Line
 * @typedef {Record<string, () => Line[]>} Rows
 */

/** @type {(value: number) => string} */
const count = (value) => value.toLocaleString('en-US');
/** @type {(value: number) => string} */
const figure = (value) => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
/** @type {(bytes: number) => string} */
const megabytes = (bytes) => `${figure(bytes / 1e6)} MB`;

/** @type {(seconds: number) => string} */
function duration(seconds) {
  if (seconds >= 1) return `${figure(seconds)} s`;
  return seconds >= 1e-3 ? `${figure(seconds * 1e3)} ms` : `${figure(seconds * 1e6)} µs`;
}

/** @type {(ratio: number, least: number) => {ratio: number, target: Target}} */
const atLeast = (ratio, least) => ({ ratio, target: { text: `≥ ${count(least)}×`, met: ratio >= least } });
/** @type {(ratio: number, most: number) => {ratio: number, target: Target}} */
const atMost = (ratio, most) => ({ ratio, target: { text: `≤ ${count(most)}×`, met: ratio <= most } });
/** @type {(value: number, limit: number, show: (value: number) => string) => {ours: string, target: Target}} */
const under = (value, limit, show) => ({ ours: show(value), target: { text: `< ${show(limit)}`, met: value < limit } });

const heading = '| Row | Work | loopsim | Compared with | Ratio | Target | Met |\n|---|---|---|---|---|---|---|';

/** @type {(name: string, line: Line) => string} */
function markdown(name, { work, ours, peer = '', ratio, target }) {
  const verdict = target ? [target.text, target.met ? 'yes' : '**no**'] : ['', ''];
  return `| ${[name, work, ours, peer, ratio === undefined ? '' : `${figure(ratio)}×`, ...verdict].join(' | ')} |`;
}

module.exports = { count, figure, megabytes, duration, atLeast, atMost, under, heading, markdown };
