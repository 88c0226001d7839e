import { card, h } from 'viewer/dom.js';
import { visible } from 'viewer/format.js';
import { highlight } from 'viewer/highlight.js';
import { Lines } from 'viewer/lines.js';

/** @import { Run } from 'viewer/run.js' */

/**
 * A file's lines, counted as its parser counts them.
 * @param {Extras} extras
 * @param {string} file
 */
function linesOfFile({ scenario, files = {} }, file) {
  const text = scenario ?? (Object.hasOwn(files, file) ? files[file] : undefined);
  const lineBreak = scenario === undefined ? /\r\n|[\n\r\u2028\u2029]/ : /\r\n|[\n\r]/;
  return text
    ?.replace(/^\uFEFF/, '')
    .trimEnd()
    .split(lineBreak);
}

/**
 * The source, with a mark on the line that acts, or on the line that queued the callback which starts.
 * @param {Run} run
 * @param {string} input
 * @param {Extras} extras
 * @returns {Panel}
 */
export function sourcePanel(run, input, extras) {
  const entry = extras.entry ?? input.slice(input.lastIndexOf('/') + 1);
  /** @type {Map<string, string[] | undefined>} */
  const opened = new Map();
  const caption = h('span', 'aside');
  const view = new Lines('Source text');
  return {
    element: card('source', 'Source', caption, view.element),
    show(index) {
      const { callback, action } = run.steps[index];
      const place = [action?.place, callback?.place].map((each) => run.place(each)).find((each) => each?.line);
      const acts = place !== undefined && place === run.place(action?.place);
      const file = (extras.scenario === undefined && place?.file) || entry;
      if (!opened.has(file)) opened.set(file, linesOfFile(extras, file));
      const lines = opened.get(file);
      let current = place?.line === undefined ? undefined : place.line - 1;
      // An editor's formatting puts a step's opening brace on a line of its own.
      if (current !== undefined && lines?.[current]?.trim() === '{') current++;

      const name = visible(file === '-' ? 'standard input' : file);
      caption.textContent = current === undefined ? name : `${acts ? '' : 'queued at '}${name}:${current + 1}`;
      if (!lines) {
        view.show(1, () => h('div', 'line aside', 'This file is not in the report.'));
        return;
      }
      view.element.style.setProperty('--digits', String(String(lines.length).length));
      /** @param {number} line */
      const row = (line) => {
        const isCurrent = line === current;
        const style = isCurrent ? `line ${acts ? 'current' : 'origin'}` : 'line';
        const attributes = { class: style, 'data-number': line + 1, 'aria-current': isCurrent && 'step' };
        return h('div', attributes, ...highlight(visible(lines[line])));
      };
      view.show(lines.length, row, current);
    },
  };
}
