import { copyButton } from 'viewer/controls.js';
import { h } from 'viewer/dom.js';
import { count, linesOf, visible } from 'viewer/format.js';

/** @import { Child } from 'viewer/dom.js' */

/**
 * @param {string} title
 * @param {Child[]} body
 */
export const notice = (title, ...body) => h('div', 'notice', h('strong', '', title), ' ', ...body);

/** A shell command, ready to copy. @param {string} text */
export const command = (text) =>
  h(
    'div',
    'command',
    h('code', '', visible(text, Infinity)),
    copyButton('copy', 'Copy the command', () => text),
  );

/** @param {Failure} failure */
export function failureNotice({ message, stack }) {
  const [first = '', ...rest] = linesOf(`${message}\n${stack}`).map((line) => visible(line));
  if (rest.length === 0) return h('div', 'notice failure', h('strong', '', first));
  return h('details', 'notice failure', h('summary', '', h('strong', '', first)), h('pre', '', rest.join('\n')));
}

/** @param {Cut} cut */
export const cutNotice = (cut) => notice('A run was cut short.', visible(cut.why), cut.replay && command(cut.replay));

/**
 * What a reader must know about how a run ends.
 * @param {Trace} trace
 * @param {Extras['rest']} rest
 */
export function endingNotice({ phases, cut, error }, rest) {
  if (!rest) return cut ? cutNotice(cut) : error && failureNotice(error);
  const shown = count(
    phases.reduce((sum, { callbacks }) => sum + callbacks.length, 0),
    'callback',
  );
  const later = rest.limit ? `was cut short by ${rest.limit}` : `ended with exit code ${rest.exit_code}`;
  const starved = cut?.starved ? ' Ticks or microtasks keep the loop from going on.' : '';
  const keptAlive =
    rest.limit && cut?.keep_alive.length ? ` Still waiting here: ${visible(cut.keep_alive.join(', '))}.` : '';
  return notice(
    `This page holds only the first ${shown}.`,
    `The run went on, and ${later}.${rest.limit ? starved : ''}${keptAlive}`,
  );
}
