import { chip } from 'viewer/chip.js';
import { icon } from 'viewer/controls.js';
import { h } from 'viewer/dom.js';
import { count, linesOf, moment, visible } from 'viewer/format.js';
import { phaseLabel } from 'viewer/names.js';
import { narrate } from 'viewer/narration.js';
import { delayText, exitBadge, explanationOf, outputExcerpt, shareText } from 'viewer/outcome_card.js';
import { paged } from 'viewer/overview.js';
import { Queues } from 'viewer/queues.js';
import { ring } from 'viewer/ring.js';
import { href } from 'viewer/route.js';
import { Run } from 'viewer/run.js';

/** @import { Choices } from 'viewer/choices.js' */
/** @import { Child } from 'viewer/dom.js' */
/** @typedef {{choice: Choice, run: Run}} Side */

const SHARED_ROWS = 3;

/**
 * How many callbacks two runs share before they part: where they first run different ones or, if they never do, first
 * print differently.
 * @param {Run[]} runs
 */
function sharedLength(runs) {
  const [left, right] = runs.map((run) => run.callbackSteps.map((step) => run.callbackAt(step)));
  const byOrder = left.findIndex((callback, index) => index >= right.length || callback.key !== right[index].key);
  if (byOrder >= 0) return byOrder;
  const byOutput =
    left.length === right.length ? left.findIndex(({ stdout }, index) => stdout !== right[index].stdout) : -1;
  return byOutput >= 0 ? byOutput : left.length;
}

/**
 * @param {Side} side
 * @param {number} step
 */
function callbackRow({ choice, run }, step) {
  const { phase, at } = run.steps[step];
  const { id, stdout } = run.callbackAt(step);
  const when = h('span', 'aside', `${phaseLabel(phase.phase)} · ${moment(at)}`);
  const printed = stdout && h('code', '', visible(linesOf(stdout.slice(0, 400)).join(' ↵ '), 120));
  return h('li', '', h('a', { href: href({ outcome: choice.id, step }) }, chip(run, run.tasks[id]), when, printed));
}

/**
 * @param {Side} side
 * @param {number} shared
 */
function before(side, shared) {
  const first = Math.max(0, shared - SHARED_ROWS);
  const rows = side.run.callbackSteps.slice(first, shared).map((step) => callbackRow(side, step));
  return h('ol', 'callbacks shared', first > 0 && h('li', 'aside', `… ${count(first, 'earlier callback')}`), ...rows);
}

/**
 * @param {Side} side
 * @param {number} shared
 */
function parting({ choice, run }, shared) {
  const index = run.callbackSteps[shared] ?? run.last;
  const phases = ring(run);
  phases.show(index);
  const link = h('a', { class: 'button primary', href: href({ outcome: choice.id, step: index }) }, 'Step from here');
  return h(
    'div',
    'card parting',
    phases.element,
    h('div', '', h('p', '', narrate({ run, queues: new Queues(run), index })), link),
  );
}

/**
 * @param {Side} side
 * @param {number} shared
 */
function after(side, shared) {
  const list = h('ol', 'callbacks');
  return h(
    'div',
    '',
    list,
    paged(list, side.run.callbackSteps.slice(shared), (step) => callbackRow(side, step)),
  );
}

/**
 * Two outcomes, at the point where they part.
 * @param {[Choice, Choice]} pair
 * @param {Choices} choices
 * @param {Child[]} above
 * @returns {View}
 */
export function sideBySide(pair, choices, ...above) {
  const [left, right] = pair;
  const sides = pair.map((choice) => ({
    choice,
    run: new Run(/** @type {Trace} */ (choice.outcome.trace), choice.version.profile),
  }));
  const shared = sharedLength(sides.map(({ run }) => run));
  const doPart = sides.some(({ run }) => shared < run.callbackSteps.length);
  // An explanation is of a difference from the same version's nominal run.
  const explained = pair.find((_, index) => left.version === right.version && pair[1 - index].outcome.nominal);
  const pickers = [
    choices.picker('Left outcome', left, (id) => href({ left: id, right: right.id })),
    choices.picker('Right outcome', right, (id) => href({ left: left.id, right: id })),
  ];
  const heads = pair.map(({ outcome }, index) =>
    h(
      'div',
      'side-head',
      pickers[index],
      h('span', 'aside', `${shareText(outcome)} · ${delayText(outcome)}`),
      exitBadge(outcome.exit_code),
    ),
  );
  /** @param {Child[]} title */
  const divider = (...title) => h('h2', 'divider', ...title);
  const element = h(
    'main',
    'report',
    ...above,
    h(
      'div',
      'sides',
      ...heads,
      shared > 0 && divider(`Both run the same ${shared > 1 ? count(shared, 'callback') : 'first callback'}`),
      ...sides.map((side) => before(side, shared)),
      h('h2', 'divider strong', icon('fork'), doPart ? 'Here they part' : 'They run the same callbacks to the end'),
      explained && explanationOf(explained.outcome),
      ...sides.map((side) => parting(side, shared)),
      ...sides.map((side) => after(side, shared)),
      divider('Output'),
      outputExcerpt(left.outcome.stdout, right.outcome.stdout),
      outputExcerpt(right.outcome.stdout, left.outcome.stdout),
    ),
  );
  return { element };
}
