import { Axis } from 'viewer/axis.js';
import { moment } from 'viewer/format.js';
import { lanesOf } from 'viewer/lanes.js';
import { BAR_HEIGHT, Painter } from 'viewer/painter.js';
import { firstIndex } from 'viewer/search.js';

/** @import { Lane } from 'viewer/lanes.js' */
/** @import { Run } from 'viewer/run.js' */

const GUTTER = 92;
const PADDING = 10;
const RULER_HEIGHT = 20;
const LANE_HEIGHT = BAR_HEIGHT + 3;
const ARROWS_HEIGHT = 24;
const TICK_GAP = 104;
/** With more callbacks in view, only the current one has its arrow. */
const MOST_ARROWS = 60;
/** Bars closer than this many pixels are drawn as one. */
const GRAIN = 3;
/** A short run is shrunk by up to this much, so that all of it shows. */
const LEAST_LEGIBLE_ZOOM = 0.65;

/** @param {number} lane */
const topOf = (lane) => RULER_HEIGHT + lane * LANE_HEIGHT + (lane > 0 ? ARROWS_HEIGHT : 0);

/** A window on a run's lanes, which can be moved and zoomed. Drawing costs the same however long the run is. */
export class Chart {
  /** The position on the axis at the left edge, and pixels for each unit. */
  #from = 0;
  #zoom = 0;
  #width = 0;

  /**
   * @param {Run} run
   * @param {boolean} isElastic
   */
  constructor(run, isElastic) {
    this.run = run;
    this.axis = new Axis(run, isElastic);
    this.lanes = lanesOf(run, this.axis);
    this.height = topOf(this.lanes.length) + 4;
  }

  get #room() {
    return Math.max(1, this.#width - GUTTER - 2 * PADDING);
  }

  get #wholeZoom() {
    return this.#room / this.axis.width;
  }

  /** @param {number} width */
  resize(width) {
    const wasWhole = this.#zoom === this.#wholeZoom;
    this.#width = width;
    if (wasWhole) this.#zoom = this.#wholeZoom;
    this.#zoom ||= this.axis.isElastic && this.#wholeZoom < LEAST_LEGIBLE_ZOOM ? 1 : this.#wholeZoom;
    this.zoomBy(1);
  }

  /** @param {number} pixels */
  pan(pixels) {
    const last = this.axis.width - this.#room / this.#zoom;
    this.#from = Math.max(0, Math.min(last, this.#from + pixels / this.#zoom));
  }

  /**
   * @param {number} factor Zero shows the whole run.
   * @param {number} x The pixel that stays where it is.
   */
  zoomBy(factor, x = GUTTER + PADDING) {
    const fixed = this.#positionOf(x);
    const closest = this.axis.isElastic ? 8 : (100 * 1000) / this.axis.unitsPerMs;
    this.#zoom = Math.max(this.#wholeZoom, Math.min(closest, this.#zoom * factor));
    this.pan(this.#pixelOf(fixed) - x);
  }

  /** @param {number} step */
  pixelOfStep(step) {
    return this.#pixelOf(this.axis.ofStep(step));
  }

  /** Brings a step into view. @param {number} step */
  follow(step) {
    const x = this.pixelOfStep(step) - GUTTER;
    if (x < 0.1 * this.#room || x > 0.8 * this.#room) this.pan(x - this.#room * 0.4);
  }

  /**
   * The bar under a point, if any, and the step that a click there means.
   * @param {number} x
   * @param {number} y
   */
  hit(x, y) {
    const position = this.#positionOf(Math.max(x, GUTTER));
    const lane = this.lanes.find((_, index) => y >= topOf(index) && y < topOf(index) + LANE_HEIGHT);
    const slack = GRAIN / this.#zoom;
    const index = lane ? firstIndex(lane.size, (each) => lane.end(each) >= position) : 0;
    const bar = lane && index < lane.size && lane.start(index) <= position + slack ? lane.bar(index) : undefined;
    return { title: bar?.title ?? '', step: bar?.step ?? this.axis.stepAt(position) };
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} step
   */
  draw(canvas, step) {
    const painter = new Painter(canvas, this.#width, this.height);
    for (const { position, ms } of this.axis.ticks(this.#from, this.#positionOf(this.#width), TICK_GAP / this.#zoom)) {
      const x = Math.round(this.#pixelOf(position));
      if (x < GUTTER) continue;
      painter.use('line').fillRect(x, 4, 1, this.height);
      const label = moment(ms);
      if (x + 4 + painter.pen.measureText(label).width < this.#width)
        painter.use('muted').fillText(label, x + 4, RULER_HEIGHT / 2);
    }
    const { callback } = this.run.steps[step];
    const { phaseSteps, callbackSteps } = this.run;
    const current = [phaseSteps, ...(callback ? [callbackSteps] : [])].map((stops) =>
      this.run.nearest(stops, step + 1, -1),
    );
    this.lanes.forEach((lane, index) => this.#drawLane(painter, lane, topOf(index), current[index] ?? -1));
    this.#drawArrows(painter, step);

    const x = this.pixelOfStep(step);
    painter.use('accent').fillRect(x - 1, RULER_HEIGHT - 4, 2, this.height);
    painter.pen.fill(new Path2D(`M${x} ${RULER_HEIGHT}l-5-6h10z`));

    painter.use('surface').fillRect(0, 0, GUTTER, this.height);
    this.lanes.forEach(({ name }, index) => painter.use('muted').fillText(name, 12, topOf(index) + BAR_HEIGHT / 2));
  }

  /** @param {number} position */
  #pixelOf(position) {
    return GUTTER + PADDING + (position - this.#from) * this.#zoom;
  }

  /** @param {number} x */
  #positionOf(x) {
    return this.#from + (x - GUTTER - PADDING) / this.#zoom;
  }

  /** Canvases lose precision far outside their bounds. @param {number} position */
  #clipped(position) {
    return Math.max(GUTTER - 2 * PADDING, Math.min(this.#width + 2 * PADDING, this.#pixelOf(position)));
  }

  /**
   * @param {Painter} painter
   * @param {Lane} lane
   * @param {number} top
   * @param {number} current The step of the bar to light.
   */
  #drawLane(painter, lane, top, current) {
    /** @type {(x: number, low: number) => number} */
    const firstPast = (x, low) => firstIndex(lane.size, (index) => this.#pixelOf(lane.end(index)) > x, low);
    for (let index = firstPast(GUTTER, 0); index < lane.size;) {
      const left = this.#clipped(lane.start(index));
      if (left > this.#width) return;
      const right = this.#clipped(lane.end(index));
      const bar = lane.bar(index);
      index = firstPast(Math.max(right, left + GRAIN) + (bar.shape === 'timer' ? GRAIN : 0), index + 1);
      if (bar.due === undefined) {
        painter.bar(bar, Math.max(left, GUTTER), right, top, bar.step === current);
      } else {
        painter.timer(
          bar,
          this.#clipped(bar.due),
          right,
          top,
          index < lane.size ? this.#clipped(lane.start(index)) : this.#width,
        );
      }
      if (right > this.#width) return;
    }
  }

  /**
   * @param {Painter} painter
   * @param {number} step
   */
  #drawArrows(painter, step) {
    const { run, axis } = this;
    /** @type {(target: number, isCurrent: boolean) => void} */
    const arrowTo = (target, isCurrent) => {
      const cause = run.causeOf(run.callbackAt(target));
      if (cause === undefined) return;
      const [from, to] = [cause, target].map(
        (each) => this.#clipped(axis.ofStep(each)) + (axis.isElastic ? Math.min(7, 7 * this.#zoom) : 0),
      );
      if (to > from) painter.arrow(from, to, topOf(1), ARROWS_HEIGHT - 1, isCurrent);
    };
    const stops = run.callbackSteps;
    const [first, end] = [GUTTER, this.#width].map((x) =>
      firstIndex(stops.length, (index) => this.pixelOfStep(stops[index]) >= x),
    );
    if (end - first <= MOST_ARROWS) for (const target of stops.slice(first, end)) arrowTo(target, false);

    const { callback, action } = run.steps[step];
    const id = action?.do === 'queue' ? action.id : callback?.id;
    if (id !== undefined && run.tasks[id].callback) arrowTo(run.tasks[id].left, true);
  }
}
