// The rows of the timeline. Bars are made only when asked for, since few of a long run's are ever in view.

import { duration, moment, visible } from 'viewer/format.js';
import { KINDS, nameOf, phaseLabel, whereOf } from 'viewer/names.js';

/** @import { Axis } from 'viewer/axis.js' */
/** @import { Run } from 'viewer/run.js' */

/**
 * @typedef {object} Bar
 * @property {'phase' | 'work' | 'wait' | 'timer'} shape
 * @property {string} colour A custom property of theme.css.
 * @property {string[]} labels The first that fits is drawn.
 * @property {string} title
 * @property {number} [step] Where a click on it leads.
 * @property {number} [due] The position of a timer's due time.
 */

/**
 * @typedef {object} Lane Its bars are in the order of their ends.
 * @property {string} name
 * @property {number} size
 * @property {(index: number) => number} start
 * @property {(index: number) => number} end
 * @property {(index: number) => Bar} bar
 */

/** Any further threads or timers share the lanes that there are. */
const MOST_THREAD_LANES = 128;
const MOST_TIMER_LANES = 6;

/**
 * @template T
 * @param {string} name
 * @param {T[]} items
 * @param {(item: T, index: number) => number} start
 * @param {(item: T, index: number) => number} end
 * @param {(item: T) => Bar} bar
 * @returns {Lane}
 */
const lane = (name, items, start, end, bar) => ({
  name,
  size: items.length,
  start: (index) => start(items[index], index),
  end: (index) => end(items[index], index),
  bar: (index) => bar(items[index]),
});

/** @param {string} label */
const shortened = (label) => [24, 16, 12, 9, 6].map((length) => visible(label, length));

/** @typedef {(run: Run, axis: Axis) => Lane[]} LaneMaker */

/** @type {LaneMaker} */
const phaseLane = (run, axis) => [
  lane(
    'Phase',
    run.phaseSteps,
    (step) => axis.ofStep(step),
    (_, index) => axis.ofStep(run.phaseSteps[index + 1] ?? run.last + 1),
    (step) => {
      const { phase, iteration, at_ms: at } = run.steps[step].phase;
      const title = `${phaseLabel(phase)}, iteration ${iteration}, at ${moment(at)}`;
      return {
        shape: 'phase',
        colour: iteration % 2 ? 'band-odd' : 'band-even',
        labels: [phase],
        title,
        step,
      };
    },
  ),
];

/** @type {LaneMaker} */
const mainLane = (run, axis) => [
  lane(
    'Main thread',
    run.callbackSteps,
    (step) => axis.ofStep(step),
    (step) => axis.within(step + run.callbackAt(step).actions.length, run.callbackAt(step).end_ms),
    (step) => {
      const { id, kind, place, at_ms: at, end_ms: end } = run.callbackAt(step);
      const name = nameOf(run, run.tasks[id]);
      const { mark, noun } = KINDS[kind];
      const took = duration(end - at);
      const labels = [
        ...(end > at ? [`${mark} ${name} · ${took}`] : []),
        `${mark} ${name}`,
        ...shortened(`${mark} ${name}`),
        mark,
      ];
      return {
        shape: 'work',
        colour: kind,
        labels,
        title: `${noun}: ${name} ${whereOf(run, place)}\nat ${moment(at)}, for ${took}`,
        step,
      };
    },
  ),
];

/** @type {LaneMaker} */
const pollLane = (run, axis) => [
  lane(
    'Poll blocks',
    run.wakeSteps,
    (step) => axis.ofStep(step - 1),
    (step) => axis.ofStep(step),
    (step) => {
      const { blocked_ms: ms = 0, reason, why = '' } = run.steps[step].phase;
      return {
        shape: 'wait',
        colour: 'muted',
        labels: [`${duration(ms)} for the ${reason}`, duration(ms)],
        title: why,
        step: step - 1,
      };
    },
  ),
];

/** @type {LaneMaker} */
const delayLanes = (run, axis) =>
  ['main', 'pool', 'network'].map((on) =>
    lane(
      `Delay: ${on}`,
      run.delays.filter((delay) => delay.on === on).sort((a, b) => a.until_ms - b.until_ms),
      (delay) => axis.ofTime(delay.from_ms),
      (delay) => axis.ofTime(delay.until_ms),
      (delay) => {
        const took = duration(delay.until_ms - delay.from_ms);
        return {
          shape: 'wait',
          colour: 'bad',
          labels: [`+${took}`],
          title: `The schedule adds ${took} at ${moment(delay.from_ms)}`,
        };
      },
    ),
  );

/** @type {LaneMaker} */
function threadLanes(run, axis) {
  /** @type {Trip[][]} */
  const threads = [];
  for (const trip of run.trips) (threads[Math.min(trip.thread, MOST_THREAD_LANES - 1)] ??= []).push(trip);
  /**
   * Many steps may share one time, and a trip cannot come before the one that asks for it.
   * @type {(trip: Trip, ms: number) => number}
   */
  const positionOf = ({ id }, ms) => Math.max(axis.ofTime(ms), axis.ofStep(Math.min(run.tasks[id].queued, run.last)));
  return threads.flatMap((trips, thread) =>
    lane(
      `Thread ${thread + 1}${thread === MOST_THREAD_LANES - 1 ? '+' : ''}`,
      trips.sort((a, b) => a.finished_ms - b.finished_ms || a.id - b.id),
      (trip) => positionOf(trip, trip.started_ms),
      (trip) => positionOf(trip, trip.finished_ms),
      (trip) => {
        const name = visible(trip.name);
        const took = duration(trip.finished_ms - trip.started_ms);
        const title = `${name}: ${took}, after ${duration(trip.started_ms - trip.submitted_ms)} in the pool’s queue`;
        return { shape: 'work', colour: 'job', labels: [`${name} · ${took}`, name], title };
      },
    ),
  );
}

/** @type {LaneMaker} */
function timerLanes(run, axis) {
  /** @type {number[][]} */
  const rows = [];
  /** @param {number} step */
  const due = (step) => run.callbackAt(step).due_ms ?? 0;
  let turn = 0;
  for (const step of run.callbackSteps) {
    const { due_ms: dueAt, resumed } = run.callbackAt(step);
    if (dueAt === undefined || resumed) continue;
    const free = rows.find((row) => run.steps[row[row.length - 1]].at < dueAt);
    if (free) free.push(step);
    else (rows[turn++ % MOST_TIMER_LANES] ??= []).push(step);
  }
  return rows.map((steps, row) =>
    lane(
      row ? '' : 'Timers',
      steps,
      (step) => Math.min(axis.ofTime(due(step)), axis.ofStep(step)),
      (step) => axis.ofStep(step),
      (step) => {
        const { id, at_ms: at } = run.callbackAt(step);
        const name = nameOf(run, run.tasks[id]);
        const off = `${duration(Math.abs(at - due(step)))} ${at < due(step) ? 'early' : 'late'}`;
        const title = `${name}: due at ${moment(due(step))}, ran at ${moment(at)}`;
        return { shape: 'timer', colour: 'timer', labels: [off], title, step, due: axis.ofTime(due(step)) };
      },
    ),
  );
}

/** The lanes that have anything in them. The first two are always the phases and the main thread. @type {LaneMaker} */
export function lanesOf(run, axis) {
  const optional = [pollLane, timerLanes, threadLanes, delayLanes].flatMap((make) => make(run, axis));
  return [...phaseLane(run, axis), ...mainLane(run, axis), ...optional.filter(({ size }) => size > 0)];
}
