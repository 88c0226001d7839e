import { Chart } from 'viewer/chart.js';
import { iconButton, select } from 'viewer/controls.js';
import { button, card, h } from 'viewer/dom.js';

/** @import { Run } from 'viewer/run.js' */

export const ZOOM_STEP = 1.6;
/** A pointer that moves fewer pixels than this is clicking, not dragging. */
const DRAG_THRESHOLD = 4;

/** The chart, with its controls. */
export class Timeline {
  #canvas = h('canvas', {
    role: 'img',
    'aria-label': 'Timeline of the phases, the main thread, poll, timers and the pool',
  });
  #step = 0;
  #frame = 0;
  #chart;

  /**
   * @param {Run} run
   * @param {(step: number) => void} go
   * @param {AbortSignal} closed
   */
  constructor(run, go, closed) {
    this.#chart = new Chart(run, true);
    const scale = select(
      'Time scale',
      [
        ['elastic', 'Elastic time'],
        ['true', 'True time'],
      ],
      'elastic',
      (value) => {
        this.#chart = new Chart(run, value === 'elastic');
        this.show(this.#step);
      },
    );
    const tools = h(
      'div',
      'tools',
      h('span', 'aside legend', 'timers: ◇ due ◆ ran · arrows: cause to callback'),
      scale,
      iconButton('minus', 'Zoom out (-)', () => this.zoom(1 / ZOOM_STEP)),
      iconButton('plus', 'Zoom in (+)', () => this.zoom(ZOOM_STEP)),
      button({ title: 'Show the whole run (0)' }, () => this.zoom(0), 'Fit'),
    );
    this.element = card('timeline', 'Timeline', tools, h('div', 'chart', this.#canvas));
    this.#followPointer(go);

    const redraw = () => this.#drawSoon();
    addEventListener('themechange', redraw, { signal: closed });
  }

  /** @param {number} step */
  show(step) {
    this.#step = step;
    this.#canvas.style.height = `${this.#chart.height}px`;
    this.#chart.resize(this.#canvas.clientWidth);
    this.#chart.follow(step);
    this.#drawSoon();
  }

  /** Zooms about the current step. @param {number} factor */
  zoom(factor) {
    this.#chart.zoomBy(factor, this.#chart.pixelOfStep(this.#step));
    this.show(this.#step);
  }

  #drawSoon() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#chart.draw(this.#canvas, this.#step));
  }

  /** @param {(step: number) => void} go */
  #followPointer(go) {
    const canvas = this.#canvas;
    /** @type {{x: number, isDragging: boolean} | undefined} */
    let press;
    canvas.addEventListener('pointerdown', (event) => {
      if (event.button !== 0) return;
      press = { x: event.clientX, isDragging: false };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener('pointermove', (event) => {
      if (!press) {
        canvas.title = this.#chart.hit(event.offsetX, event.offsetY).title;
      } else if (press.isDragging || Math.abs(event.clientX - press.x) >= DRAG_THRESHOLD) {
        this.#chart.pan(press.x - event.clientX);
        press = { x: event.clientX, isDragging: true };
        this.#drawSoon();
      }
    });
    canvas.addEventListener('pointerup', (event) => {
      if (press && !press.isDragging) go(this.#chart.hit(event.offsetX, event.offsetY).step);
    });
    canvas.addEventListener('lostpointercapture', () => (press = undefined));
    canvas.addEventListener('wheel', (event) => this.#onWheel(event), { passive: false });
  }

  /** A plain turn of the wheel is left to scroll the page. @param {WheelEvent} event */
  #onWheel(event) {
    if (event.ctrlKey || event.metaKey) this.#chart.zoomBy(ZOOM_STEP ** (-event.deltaY / 100), event.offsetX);
    else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY))
      this.#chart.pan(event.deltaX || event.deltaY);
    else return;
    event.preventDefault();
    this.#drawSoon();
  }
}
