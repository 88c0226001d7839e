/** @import { Bar } from 'viewer/lanes.js' */

export const BAR_HEIGHT = 18;
const NARROWEST_BAR = 2;
const NARROWEST_LABELLED = 13;

/** Draws the timeline's shapes on a canvas, in the colours of the page's theme. */
export class Painter {
  #style;
  /** @type {Map<string, string>} */
  #colours = new Map();

  /**
   * Clears the canvas and fits it to the screen's pixels.
   * @param {HTMLCanvasElement} canvas
   * @param {number} width
   * @param {number} height
   */
  constructor(canvas, width, height) {
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    this.#style = getComputedStyle(canvas);
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = `11px ${this.#style.fontFamily}`;
    this.pen.textBaseline = 'middle';
  }

  /**
   * @param {string} name
   * @param {number} alpha
   */
  use(name, alpha = 1) {
    const colour = this.#colours.get(name) ?? this.#style.getPropertyValue(`--${name}`);
    this.#colours.set(name, colour);
    this.pen.fillStyle = this.pen.strokeStyle = colour;
    this.pen.globalAlpha = alpha;
    return this.pen;
  }

  /**
   * @param {Bar} bar
   * @param {number} left
   * @param {number} right
   * @param {number} top
   * @param {boolean} isCurrent
   */
  bar({ shape, colour, labels }, left, right, top, isCurrent) {
    const width = Math.max(NARROWEST_BAR, right - left - 1);
    const isSolid = shape === 'phase' || isCurrent;
    const tint = shape === 'phase' && isCurrent ? 'accent' : colour;
    const { pen } = this;
    if (width < NARROWEST_LABELLED) {
      this.use(tint).fillRect(left, top, width, BAR_HEIGHT);
      return;
    }
    pen.beginPath();
    pen.roundRect(left + 0.5, top + 0.5, width - 1, BAR_HEIGHT - 1, 3);
    this.use('surface').fill();
    this.use(tint, isSolid ? 1 : 0.16).fill();
    if (shape !== 'phase') {
      pen.setLineDash(shape === 'wait' ? [3, 2] : []);
      this.use(colour).stroke();
      pen.setLineDash([]);
    }
    const label = labels.find((text) => pen.measureText(text).width <= width - (text.length > 2 ? 5 : 0));
    if (label === undefined) return;
    this.use(isCurrent ? 'surface' : 'text');
    pen.fillText(label, left + Math.min(5, (width - pen.measureText(label).width) / 2), top + BAR_HEIGHT / 2 + 0.5);
  }

  /**
   * A hollow diamond at a timer's due time, joined to a solid one where it ran.
   * @param {Bar} bar
   * @param {number} due
   * @param {number} ran
   * @param {number} top
   * @param {number} next Where the lane's next bar starts.
   */
  timer({ colour, labels: [label] }, due, ran, top, next) {
    const y = top + BAR_HEIGHT / 2;
    const pen = this.use(colour);
    pen.fillRect(Math.min(due, ran), y - 1, Math.abs(ran - due), 2);
    for (const x of [due, ran]) {
      const diamond = new Path2D(`M${x} ${y - 5}l5 5-5 5-5-5z`);
      this.use(x === ran ? colour : 'surface').fill(diamond);
      this.use(colour).stroke(diamond);
    }
    const left = Math.max(due, ran) + 9;
    if (next - left > 30 && left + pen.measureText(label).width < next - 6)
      this.use('muted').fillText(label, left, y + 0.5);
  }

  /**
   * An arch that leaves a line at one place and points down at it at another.
   * @param {number} from
   * @param {number} to
   * @param {number} y
   * @param {number} height
   * @param {boolean} isCurrent
   */
  arrow(from, to, y, height, isCurrent) {
    const pen = this.use(isCurrent ? 'text' : 'muted', isCurrent ? 1 : 0.55);
    const top = y - Math.min(height, 9 + Math.sqrt(Math.abs(to - from)) * 0.55);
    const bend = Math.min(10, Math.abs(to - from) / 2, y - top - 4);
    pen.lineWidth = isCurrent ? 1.6 : 1;
    pen.beginPath();
    pen.moveTo(from, y);
    pen.arcTo(from, top, to, top, bend);
    pen.arcTo(to, top, to, y, bend);
    pen.lineTo(to, y - 4);
    pen.stroke();
    pen.fill(new Path2D(`M${to} ${y}l-3.5-6h7z`));
    pen.lineWidth = 1;
  }
}
