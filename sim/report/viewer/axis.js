import { firstIndex } from 'viewer/search.js';

/** @import { Run } from 'viewer/run.js' */

/** On the elastic axis each step has this much room even if it takes no time. At a zoom of 1, units are pixels. */
const ROOM = { phase: 6, wait: 34, wake: 6, callback: 80, action: 14, end: 26 };
const WIDEST_WAIT = 320;
const SHORTEST_MS = 0.005;
/** The length of the whole run on the true axis. */
const TRUE_WIDTH = 1000;

/** @param {Step} step */
const roomOf = ({ kind, phase }) => (kind === 'phase' && phase.blocked_ms ? ROOM.wait : ROOM[kind]);

/** Gives 10 µs about 2 units, 1 ms about 50 and 100 ms about 190. @param {number} ms */
const elasticWidth = (ms) => (ms > 0 ? Math.min(WIDEST_WAIT, 10 * Math.log10(1 + ms / SHORTEST_MS) ** 2) : 0);

/** Lays a run out along a line: in proportion to time, or elastically, so that short and long things both show. */
export class Axis {
  #steps;
  #starts;

  /**
   * @param {Run} run
   * @param {boolean} isElastic
   */
  constructor({ steps, last }, isElastic) {
    this.isElastic = isElastic;
    this.#steps = steps;
    this.#starts = new Float64Array(steps.length + 1);
    this.unitsPerMs = TRUE_WIDTH / (steps[last].at || 1);
    for (let index = 0; index <= last; index++) {
      const ms = index < last ? steps[index + 1].at - steps[index].at : 0;
      const width = isElastic ? roomOf(steps[index]) + elasticWidth(ms) : ms * this.unitsPerMs;
      this.#starts[index + 1] = this.#starts[index] + width;
    }
    this.width = this.#starts[steps.length] || TRUE_WIDTH;
  }

  /** Where a step starts. @param {number} step */
  ofStep(step) {
    return this.#starts[step];
  }

  /**
   * Where a moment lies that falls between a step and the next.
   * @param {number} step
   * @param {number} ms
   */
  within(step, ms) {
    const { at } = this.#steps[step];
    const span = (this.#steps[step + 1]?.at ?? at) - at;
    const from = this.#starts[step] + (this.isElastic ? roomOf(this.#steps[step]) : 0);
    const part = span > 0 ? Math.min(1, Math.max(0, (ms - at) / span)) : 0;
    return from + part * (this.#starts[step + 1] - from);
  }

  /** @param {number} ms */
  ofTime(ms) {
    const next = firstIndex(this.#steps.length, (index) => this.#steps[index].at >= ms);
    return next === 0 ? 0 : this.within(next - 1, ms);
  }

  /** The step that covers a position. @param {number} position */
  stepAt(position) {
    return Math.max(0, firstIndex(this.#steps.length, (index) => this.#starts[index] > position) - 1);
  }

  /**
   * Marks for a ruler, at least `gap` apart: round times on the true axis, and steps' own on the elastic one.
   * @param {number} from
   * @param {number} to
   * @param {number} gap
   */
  *ticks(from, to, gap) {
    if (!this.isElastic) {
      const least = gap / this.unitsPerMs;
      const power = 10 ** Math.floor(Math.log10(least));
      const every = Math.max(0.001, power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10));
      for (let tick = Math.max(0, Math.ceil(from / this.unitsPerMs / every)); ; tick++) {
        const position = tick * every * this.unitsPerMs;
        if (position > Math.min(to, this.width)) return;
        yield { position, ms: tick * every };
      }
    }
    let previous = -1;
    for (let step = this.stepAt(from); step < this.#steps.length && this.#starts[step] <= to;) {
      const position = this.#starts[step];
      const ms = this.#steps[step].at;
      if (ms !== previous) yield { position, ms };
      previous = ms;
      step = firstIndex(this.#steps.length, (index) => this.#starts[index] >= position + gap, step + 1);
    }
  }
}
