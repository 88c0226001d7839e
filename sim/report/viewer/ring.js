import { svg } from 'viewer/dom.js';
import { moment, number } from 'viewer/format.js';
import { phaseLabel } from 'viewer/names.js';

/** @import { Run } from 'viewer/run.js' */

/** @type {PhaseName[]} Clockwise from the top. */
const RING = ['timers', 'pending', 'idle', 'poll', 'check', 'close'];
const CENTRE = { x: 160, y: 118 };
const RADIUS = 98;
/** In degrees from the top. The side stations sit nearer the middle, which leaves room for the arrows. */
const STATION_ANGLES = [0, 64, 116, 180, 244, 296];
const ARROW_ANGLES = [39, 91, 143, 219, 271, 323];
const PILL_HEIGHT = 26;

/** @param {number} degrees */
function onRing(degrees) {
  const angle = (degrees * Math.PI) / 180;
  return { x: CENTRE.x + RADIUS * Math.sin(angle), y: CENTRE.y - RADIUS * Math.cos(angle) };
}

/**
 * @param {PhaseName} phase
 * @param {{x: number, y: number}} centre
 * @param {number} width
 */
function station(phase, { x, y }, width) {
  const label = phaseLabel(phase);
  return svg(
    'g',
    { class: 'station', 'data-phase': label, transform: `translate(${x} ${y})` },
    svg('rect', { x: -width / 2, y: -PILL_HEIGHT / 2, width, height: PILL_HEIGHT, rx: PILL_HEIGHT / 2 }),
    svg('text', { y: 4.5 }, label),
  );
}

/** @param {number} degrees */
function arrow(degrees) {
  const { x, y } = onRing(degrees);
  return svg('path', { class: 'arrow', d: 'M-5-5 2 0-5 5', transform: `translate(${x} ${y}) rotate(${degrees})` });
}

/**
 * The ring of phases, around the virtual clock.
 * @param {Run} run
 * @returns {Panel}
 */
export function ring(run) {
  const stations = [
    station('main', { x: 34, y: 20 }, 58),
    ...RING.map((phase, index) => station(phase, onRing(STATION_ANGLES[index]), phase === 'idle' ? 110 : 78)),
    station('exit', { x: 286, y: 216 }, 58),
  ];
  const clock = svg('text', { class: 'clock', x: CENTRE.x, y: CENTRE.y + 2 });
  const iteration = svg('text', { class: 'iteration', x: CENTRE.x, y: CENTRE.y + 19 });
  const element = svg(
    'svg',
    { class: 'ring', viewBox: '-8 0 336 236', role: 'img' },
    svg('circle', { class: 'track', cx: CENTRE.x, cy: CENTRE.y, r: RADIUS }),
    svg('path', { class: 'spur', d: 'M63 20H121' }),
    ...ARROW_ANGLES.map(arrow),
    ...stations,
    clock,
    iteration,
  );
  return {
    element,
    show(index) {
      const { at, phase } = run.steps[index];
      const label = phaseLabel(phase.phase);
      for (const each of stations) each.classList.toggle('lit', each.dataset.phase === label);
      clock.textContent = moment(at);
      iteration.textContent = phase.iteration ? `iteration ${number(phase.iteration)}` : 'start-up';
      element.setAttribute('aria-label', `Phase ${label}, ${iteration.textContent}, at ${clock.textContent}`);
    },
  };
}
