import { icon } from 'viewer/controls.js';
import { h } from 'viewer/dom.js';
import { count, linesOf, moment, number, percent, visible } from 'viewer/format.js';
import { command, failureNotice } from 'viewer/notices.js';
import { href } from 'viewer/route.js';

/** @import { Choices } from 'viewer/choices.js' */

const MOST_LINES = 12;
const CONTEXT_LINES = 3;

/**
 * An outcome's output. A long one shows the part where it starts to differ from `typical`.
 * @param {string} stdout
 * @param {string} typical
 */
export function outputExcerpt(stdout, typical = stdout) {
  const lines = linesOf(stdout);
  const others = linesOf(typical);
  if (lines.length === 0) return h('div', 'excerpt', h('div', 'line aside', 'no output'));
  const differs = lines.findIndex((line, index) => line !== others[index]);
  const first = Math.max(0, Math.min(differs - CONTEXT_LINES, lines.length - MOST_LINES));
  const shown = lines.slice(first, first + MOST_LINES);
  /** @param {number} size */
  const gap = (size) => size > 0 && h('div', 'line aside', `… ${count(size, 'more line')}`);
  const rows = shown.map((line, index) =>
    h('div', line === others[first + index] ? 'line' : 'line differs', visible(line, 400)),
  );
  return h('div', 'excerpt', gap(first), ...rows, gap(lines.length - first - shown.length));
}

/** @param {Outcome} outcome */
export function shareText({ share, count: seeds }) {
  if (share === null) return 'no seeds run';
  return seeds > 0 ? `${percent(share)} of seeds` : 'found by search';
}

/** @param {Outcome} outcome */
export function delayText({ needs_stall_ms: ms }) {
  if (ms === null) return 'delay not measured';
  return `needs ${ms > 0 ? moment(ms) : '<1 ms'} of delay`;
}

/** What ran differently from the nominal run, and what tipped it. @param {Outcome} outcome */
export function explanationOf({ explanation }) {
  const causes = explanation?.causes.map((cause) => h('p', 'aside', visible(cause))) ?? [];
  return explanation && h('div', 'explanation', h('p', '', visible(explanation.race)), ...causes);
}

/** @param {number} code */
export const exitBadge = (code) => code !== 0 && h('span', 'badge bad', icon('bad'), `exit code ${code}`);

/**
 * @param {string} text
 * @param {number} fraction
 * @param {string} title
 */
function meter(text, fraction, title) {
  const bar = h('span');
  bar.style.width = fraction > 0 ? `max(3px, ${100 * Math.min(1, fraction)}%)` : '0';
  return h('div', { class: 'meter', title }, text, h('div', { class: 'gauge', 'aria-hidden': true }, bar));
}

/**
 * @param {Choice} choice
 * @param {Choices} choices
 */
function links(choice, choices) {
  if (!choice.outcome.trace)
    return h('p', 'aside', 'This page has no room for its trace. Add --format html to the command below to see it.');
  const partner = choices.partnerOf(choice);
  return h(
    'div',
    'tools',
    h('a', { class: 'button primary', href: href({ outcome: choice.id }) }, 'Step through'),
    partner && h('a', { class: 'button', href: href({ left: partner.id, right: choice.id }) }, 'Side by side'),
  );
}

/**
 * @param {Choice} choice
 * @param {Choices} choices
 */
export function outcomeCard(choice, choices) {
  const { outcome, version, title } = choice;
  const { same_order_as: twin } = outcome;
  const typical = version.outcomes.find(({ nominal }) => nominal);
  const head = h(
    'div',
    'outcome-head',
    h('h3', '', title),
    outcome.nominal && h('span', 'badge', 'nominal run'),
    exitBadge(outcome.exit_code),
  );
  const facts = h(
    'div',
    'outcome-facts',
    h(
      'div',
      'meters',
      meter(shareText(outcome), outcome.share ?? 0, `${number(outcome.count)} of ${count(version.seeds, 'seed')}`),
      meter(
        delayText(outcome),
        (outcome.needs_stall_ms ?? 0) / (version.stall_ms || 1),
        `The bound is ${moment(version.stall_ms)}`,
      ),
    ),
    explanationOf(outcome),
    twin !== undefined && h('p', 'aside', `Its callbacks run as in outcome ${twin + 1}; only printed numbers differ.`),
    ...outcome.errors.map(failureNotice),
    links(choice, choices),
    command(outcome.replay),
  );
  return h('article', 'card outcome', head, outputExcerpt(outcome.stdout, typical?.stdout), facts);
}
