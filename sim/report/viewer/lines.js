import { fill, h } from 'viewer/dom.js';

/** As in stepper.css. */
const LINE_HEIGHT = 20;
/** A text of up to this many lines is all there, to select or to search. A longer one has a margin around the view. */
const MOST_WHOLE = 120;
const MARGIN = 12;
/** Browsers cap an element's height, so past this a pixel of scrolling moves the text by more than a pixel. */
const TALLEST = 8_000_000;

/** A scrolling list of lines of any length, of which only those near the view are in the document. */
export class Lines {
  #rows = h('div', 'rows');
  #spacer = h('div', 'spacer', this.#rows);
  #count = 0;
  #drawnAt = 0;
  /** @type {(index: number) => HTMLElement} */
  #line = () => h('div');

  /** @param {string} label */
  constructor(label) {
    this.element = h('div', { class: 'lines', tabindex: 0, role: 'group', 'aria-label': label }, this.#spacer);
    this.element.addEventListener('scroll', () => this.element.scrollTop !== this.#drawnAt && this.#draw());
    // Only those who came by keyboard want the arrow keys to scroll it.
    this.element.addEventListener('click', () => this.element.blur());
  }

  /**
   * @param {number} count
   * @param {(index: number) => HTMLElement} line
   * @param {number} [focus] The line to bring into view.
   */
  show(count, line, focus) {
    this.#count = count;
    this.#line = line;
    this.#spacer.style.height = `${Math.min(count * LINE_HEIGHT, TALLEST)}px`;
    if (focus !== undefined) {
      const { scrollTop, clientHeight } = this.element;
      const top = focus * LINE_HEIGHT - scrollTop * this.#speed();
      if (top < LINE_HEIGHT || top > clientHeight - 2 * LINE_HEIGHT) {
        this.element.scrollTop = (focus * LINE_HEIGHT - clientHeight / 2) / this.#speed();
      }
    }
    this.#draw();
  }

  #speed() {
    const height = this.#count * LINE_HEIGHT;
    const view = this.element.clientHeight;
    return height > TALLEST ? (height - view) / (TALLEST - view) : 1;
  }

  #draw() {
    const { scrollTop, clientHeight } = this.element;
    const offset = scrollTop * this.#speed();
    const margin = this.#count > MOST_WHOLE ? MARGIN : MOST_WHOLE;
    const first = Math.max(0, Math.floor(offset / LINE_HEIGHT) - margin);
    const end = Math.min(this.#count, Math.ceil((offset + clientHeight) / LINE_HEIGHT) + margin);
    this.#drawnAt = scrollTop;
    this.#rows.style.top = `${first * LINE_HEIGHT - offset + scrollTop}px`;
    fill(this.#rows, ...Array.from({ length: end - first }, (_, index) => this.#line(first + index)));
  }
}
