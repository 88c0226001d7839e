import { copyButton, icon, iconButton, select } from 'viewer/controls.js';
import { button, fill, h } from 'viewer/dom.js';
import { number } from 'viewer/format.js';

/** @import { Run } from 'viewer/run.js' */
/** @typedef {'step' | 'callback' | 'phase'} Stride */

const STEP_MS = 1200;
const SPEEDS = ['0.5', '1', '2', '4', '16'];
/** @type {[Stride, back: string, forward: string][]} */
const STRIDES = [
  ['step', '←', '→'],
  ['callback', 'Shift ←', 'Shift →'],
  ['phase', '[', ']'],
];

/** Holds the current step, and the controls that change it. */
export class Transport {
  step = 0;
  #speed = 1;
  /** @type {number | undefined} */
  #timer;
  #play = button('square primary', () => this.togglePlay());
  #counter = h('span', 'counter');
  #slider;
  #run;
  #onStep;

  /**
   * @param {Run} run
   * @param {(step: number) => void} onStep
   * @param {() => string} link
   */
  constructor(run, onStep, link) {
    this.#run = run;
    this.#onStep = onStep;
    this.#slider = h('input', { type: 'range', min: 0, max: run.last, value: 0, 'aria-label': 'Step' });
    this.#slider.addEventListener('input', () => this.go(this.#slider.valueAsNumber));
    const strides = STRIDES.map(([stride, back, forward]) =>
      h(
        'div',
        'stride',
        iconButton('back', `Previous ${stride} (${back})`, () => this.move(stride, -1)),
        h('span', { 'aria-hidden': true }, stride),
        iconButton('forward', `Next ${stride} (${forward})`, () => this.move(stride, 1)),
      ),
    );
    const speed = select(
      'Speed',
      SPEEDS.map((each) => [each, `${each}×`]),
      '1',
      (value) => (this.#speed = Number(value)),
    );
    this.element = h(
      'div',
      { class: 'transport', role: 'group', 'aria-label': 'Playback' },
      h('div', 'strides', ...strides),
      h(
        'div',
        'scrubber',
        this.#play,
        speed,
        this.#slider,
        this.#counter,
        copyButton('link', 'Copy a link to this step', link),
      ),
    );
    this.pause();
  }

  get isPlaying() {
    return this.#timer !== undefined;
  }

  /** @param {number} step */
  go(step) {
    this.pause();
    this.#set(step);
  }

  /**
   * @param {Stride} stride
   * @param {number} direction
   */
  move(stride, direction) {
    const stops = stride === 'phase' ? this.#run.phaseSteps : this.#run.callbackSteps;
    this.go(stride === 'step' ? this.step + direction : this.#run.nearest(stops, this.step, direction));
  }

  togglePlay() {
    if (this.isPlaying) this.pause();
    else this.#playFrom(this.step === this.#run.last ? 0 : this.step + 1);
  }

  pause() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#labelPlay('play', 'Play (Space)');
  }

  /** @param {number} step */
  #playFrom(step) {
    if (step >= this.#run.last) {
      this.go(step);
      return;
    }
    this.#timer = setTimeout(() => this.#playFrom(step + 1), STEP_MS / this.#speed);
    this.#labelPlay('pause', 'Pause (Space)');
    this.#set(step);
  }

  /**
   * @param {'play' | 'pause'} name
   * @param {string} label
   */
  #labelPlay(name, label) {
    // Replacing the icon between a press and its release would lose the click.
    if (this.#play.title === label) return;
    fill(this.#play, icon(name));
    this.#play.title = this.#play.ariaLabel = label;
  }

  /** @param {number} step */
  #set(step) {
    const { last } = this.#run;
    this.step = Math.max(0, Math.min(last, step));
    this.#slider.valueAsNumber = this.step;
    this.#counter.textContent = `${number(this.step)} / ${number(last)}`;
    this.#counter.style.minWidth = `${2 * number(last).length + 2}ch`;
    this.#onStep(this.step);
  }
}
