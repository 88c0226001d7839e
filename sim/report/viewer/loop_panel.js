import { chip } from 'viewer/chip.js';
import { card, fill, h } from 'viewer/dom.js';
import { count, moment, visible } from 'viewer/format.js';
import { ring } from 'viewer/ring.js';

/** @import { Run } from 'viewer/run.js' */

/** A larger pool shows only the threads that are working, up to this many. */
const MOST_THREADS = 8;

/**
 * @param {string} name
 * @param {Trip} [trip]
 */
function thread(name, trip) {
  const title = trip && `${visible(trip.name)}, until ${moment(trip.finished_ms)}`;
  const work = h('span', '', trip ? visible(trip.name) : 'idle');
  return h('li', { class: trip ? 'thread working' : 'thread', title }, h('small', '', name), work);
}

/**
 * @param {Run} run
 * @param {number} step
 */
function poolAt(run, step) {
  const now = run.steps[step].at;
  /** @type {Map<number, Trip>} */
  const working = new Map();
  let waiting = 0;
  for (const trip of run.trips) {
    if (trip.submitted_ms > now || trip.finished_ms <= now || run.tasks[trip.id].queued > step) continue;
    if (trip.started_ms <= now) working.set(trip.thread, trip);
    else waiting++;
  }
  return { working, waiting };
}

/**
 * The ring, and what each thread is doing.
 * @param {Run} run
 * @returns {Panel}
 */
export function loopPanel(run) {
  const size = run.trace.pool_size;
  const phases = ring(run);
  const running = h('div', 'running');
  const load = h('span', 'aside');
  const threads = h('ul', 'threads');
  const element = card(
    'loop',
    'Event loop',
    false,
    phases.element,
    h('div', 'worker', h('h3', '', 'Main thread'), running),
    h('div', 'worker pool', h('h3', '', 'Thread pool'), load),
    threads,
  );
  return {
    element,
    show(index) {
      const { kind, phase, callback } = run.steps[index];
      phases.show(index);
      const rest = kind === 'phase' && phase.blocked_ms ? 'blocked in poll' : 'runs no JavaScript';
      fill(running, callback ? chip(run, run.tasks[callback.id]) : h('span', 'aside', rest));

      const { working, waiting } = poolAt(run, index);
      load.textContent = `${working.size} of ${size} busy${waiting ? `, ${count(waiting, 'job')} waiting` : ''}`;
      const shown = size > MOST_THREADS ? [...working.keys()].sort((a, b) => a - b) : [...Array(size).keys()];
      fill(threads, ...shown.slice(0, MOST_THREADS).map((each) => thread(String(each + 1), working.get(each))));
    },
  };
}
