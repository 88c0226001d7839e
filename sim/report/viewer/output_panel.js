import { card, h } from 'viewer/dom.js';
import { count, visible } from 'viewer/format.js';
import { Lines } from 'viewer/lines.js';
import { firstIndex } from 'viewer/search.js';

/** @import { Run } from 'viewer/run.js' */

/** @param {string} text */
function lineStarts(text) {
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
}

/**
 * The output so far.
 * @param {Run} run
 * @returns {Panel}
 */
export function outputPanel(run) {
  const { prints } = run;
  const text = prints.map((print) => print.text).join('');
  const starts = lineStarts(text);
  /** The output's length after each number of prints. */
  const lengths = [0];
  for (const print of prints) lengths.push(lengths[lengths.length - 1] + print.text.length);

  const caption = h('span', 'aside');
  const view = new Lines('Output so far');
  return {
    element: card('output', 'Output', caption, view.element),
    show(step) {
      const done = firstIndex(prints.length, (index) => prints[index].step > step);
      const length = lengths[done];
      const freshFrom = prints[done - 1]?.step === step ? lengths[done - 1] : Infinity;
      const lines = firstIndex(starts.length, (index) => starts[index] >= length);
      /** @param {number} line */
      const row = (line) => {
        const end = Math.min(starts[line + 1] ?? length, length);
        const shown = visible(text.slice(starts[line], end).replace(/\r?\n$/, ''));
        return h('div', end > freshFrom ? 'line current' : 'line', shown);
      };
      caption.textContent = lines ? count(lines, 'line') : 'nothing yet';
      view.show(lines, row, lines - 1);
    },
  };
}
